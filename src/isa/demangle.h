/* C++ names as their author wrote them. A name that is not mangled stays as it is. */
#pragma once

#include "base/span.h"
#include "base/text.h"

/* With its namespaces and template arguments: "scan::step<float, 256>". */
Phrase demangle_full(Span mangled);
/* The same with its parameters, which tell overloads apart. */
Phrase demangle_with_parameters(Span mangled);
/* Without the template arguments: "scan::step". */
Phrase demangle_plain(Span mangled);
Phrase demangle_unqualified(Span mangled);
/* A variable that a function declares goes by its own name: "tile" for "_ZZ9transposePfE4tile". */
Phrase demangle_variable(Span mangled);
bool demangle_is_function_local(Span mangled);
