/* Symbols: the variables in global, constant and shared memory that a kernel names. A global
 * symbol gets its address only when it is placed on a device. A shared symbol gets its offset,
 * which is equal in all blocks, when it is added. */
#pragma once

#include "isa/types.h"

/* A place in a variable's initial contents that holds the address of another variable. */
typedef struct {
    int64_t offset;
    int bytes, shift; /* a pointer in a packed structure is given byte by byte */
    int symbol;
    uint64_t addend;
} Relocation;

typedef struct {
    const char *name;
    Span declared;    /* the name, where it stands in its declaration */
    Span stands_for;  /* the module's variable that it replaces, if the names differ */
    StateSpace space; /* global or shared; constant data counts as global */
    bool is_constant;
    bool is_filled; /* a scenario gives its contents */
    bool is_sparse; /* only some of its pages have contents, so it is outside the limit on arrays */
    bool is_hidden; /* it belongs to the runtime, as the device heap does */
    Type type;
    Type element; /* for a compiler's array of bytes, the inferred element type, if any */
    int64_t length;
    uint32_t offset, alignment; /* in shared memory */
    uint64_t address;           /* in global memory, or 0 to let the device choose */
    const uint8_t *contents;    /* the initial contents, or null for zeros */
    LIST(Relocation) relocations;
} Symbol;

typedef struct {
    LIST(Symbol) list;
    Names by_name;
    int64_t global_bytes, shared_bytes;
} Symbols;

INLINE int64_t symbol_bytes(const Symbol *symbol) {
    return symbol->length * type_bytes(symbol->type);
}

/* Whether a user can look at the symbol's contents after a launch. */
INLINE bool symbol_outlasts_launch(const Symbol *symbol) {
    return symbol->space == SPACE_GLOBAL && !symbol->is_hidden;
}

INLINE Type symbol_element(const Symbol *symbol) {
    return symbol->element ? symbol->element : symbol->type;
}

/* The names of the hidden symbols. Each name has one address in the host's memory, so all
 * modules that declare the name share one symbol. */
extern const char HEAP_NAME[], WORKSPACE_NAME[];

/* Adds a symbol and returns its index. */
int symbols_add(ErrorContext *errors, Symbols *symbols, Symbol symbol, int64_t alignment);
/* Returns the index of the symbol called `name`, or -1. */
int symbols_find(const Symbols *symbols, Span name);
