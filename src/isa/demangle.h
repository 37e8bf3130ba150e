/* C++ names as their author wrote them. A name that is not mangled stays as it is. */
#pragma once

#include "base/span.h"
#include "base/text.h"

/* With its namespaces and template arguments: "scan::step<float, 256>". */
Phrase full_name(Span mangled);
/* The same with its parameters, which tell overloads apart. */
Phrase declared_name(Span mangled);
/* Without the template arguments: "scan::step". */
Phrase plain_name(Span mangled);
/* A variable that a function declares goes by its own name: "tile" for "_ZZ9transposePfE4tile". */
Phrase variable_name(Span mangled);
bool is_declared_in_function(Span mangled);
