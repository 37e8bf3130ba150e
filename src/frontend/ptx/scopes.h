/* Lexical scopes, linkage, and the registers that scopes declare. A declared register gets its
 * number only when it is first used. */
#pragma once

#include "frontend/ptx/parser.h"

/* Looks a name up in the table `table` of each scope, from the innermost scope outwards. */
#define PTX_FIND_IN_SCOPES(scope, table, name)                                                     \
    ptx_find_in_scopes(scope, offsetof(PtxScope, table), name)
/* Declares a name at the top level, in the table `table` of the scope that its linkage selects. */
#define PTX_LINK_NAME(parser, table, name, value, linkage)                                         \
    ptx_link_name(parser, offsetof(PtxScope, table), name, value, linkage)

/* Makes a new scope inside `parent` the current scope. */
void ptx_open_scope(PtxParser *parser, PtxScope *parent);
/* Adds a name to one of a scope's tables, or raises an error if the table already has the name. */
void ptx_declare_name(PtxParser *parser, Names *names, Span name, int64_t value);
/* The function behind PTX_LINK_NAME. */
void ptx_link_name(PtxParser *parser, size_t table, Span name, int64_t value, Linkage linkage);
/* The function behind PTX_FIND_IN_SCOPES. */
const Name *ptx_find_in_scopes(const PtxScope *scope, size_t table, Span name);
/* Parses what follows ".reg". */
void ptx_declare_registers(PtxParser *parser);
/* The number of a register that is already declared or used, or -1. */
int ptx_find_register(PtxParser *parser, Span name);
/* The number of a register. A new name declares a register, as the short form allows. */
int ptx_use_register(PtxParser *parser, Span name);
/* The number of the implicit register `name`, such as the carry flag. `name` must be one that
 * PTX cannot spell. */
int ptx_hidden_register(PtxParser *parser, const char *name);
/* The number of a new register. */
int ptx_temporary_register(PtxParser *parser, const char *name);
/* 2 or 4 if the name is a vector register, else 0. */
int ptx_vector_width(const PtxParser *parser, Span name);
/* The number of a vector's component. Each component is a separate register, called "v.x" and so
 * on. */
int ptx_vector_component(PtxParser *parser, Span name, int component);
/* Returns SPECIAL_COUNT if no special register has the name. */
SpecialRegister ptx_special_register_named(Span name);
/* Raises an error if the name is already a parameter, an array, a special register or a label.
 * `use` says what it was to be. */
void ptx_reject_name_in_use(PtxParser *parser, Span name, const char *use);
/* Raises an error for an undeclared register that is never written, and for a number that is
 * used as a predicate. */
void ptx_check_registers(PtxParser *parser);
