/* Turns mangled C++ names back into the names that their author wrote. A name that is not
 * mangled is returned unchanged. */
#pragma once

#include "base/span.h"
#include "base/text.h"

/* The name with its namespaces and template arguments: "scan::step<float, 256>". */
Phrase demangle_full(Span mangled);
/* The full name followed by the parameter types, which tell overloads apart. */
Phrase demangle_with_parameters(Span mangled);
/* The name without its template arguments: "scan::step". */
Phrase demangle_plain(Span mangled);
/* The name without its template arguments and namespaces: "step". */
Phrase demangle_unqualified(Span mangled);
/* A variable's name. A variable declared in a function is not qualified by the function:
 * "_ZZ9transposePfE4tile" gives "tile". */
Phrase demangle_variable(Span mangled);
/* Whether the name is that of a variable declared inside a function. */
bool demangle_is_function_local(Span mangled);
