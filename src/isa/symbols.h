/* The variables in memory that a kernel names. Where a global one lies is known only once a device
 * has it; a shared one has its place in every block from the start. */
#pragma once

#include "isa/types.h"

/* A place in a variable's first contents that holds another variable's address. */
typedef struct {
    int64_t offset;
    int bytes, shift; /* a pointer in a packed structure is given byte by byte */
    int symbol;
    uint64_t addend;
} Relocation;

typedef struct {
    const char *name;
    Span declared;
    Span stands_for;  /* the module's variable, if that has another name */
    StateSpace space; /* global or shared; constant data counts as global */
    bool is_constant;
    bool is_filled; /* by a scenario */
    bool is_hidden; /* the runtime's own, such as the heap */
    Type type;
    Type element; /* what a compiler's array of bytes is seen to hold, if anything */
    int64_t length;
    uint32_t offset, alignment; /* in shared memory */
    uint64_t address;           /* in global memory, or 0 to leave that to the device */
    const uint8_t *contents;    /* at the start, or null for zeros */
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

/* Whether a user can look at it after a launch. */
INLINE bool symbol_outlasts_launch(const Symbol *symbol) {
    return symbol->space == SPACE_GLOBAL && !symbol->is_hidden;
}

INLINE Type symbol_element(const Symbol *symbol) {
    return symbol->element ? symbol->element : symbol->type;
}

/* The names of the hidden symbols. Their texts have one place in all modules, which so share them.
 */
extern const char HEAP_NAME[], WORKSPACE_NAME[];

/* Returns the symbol's index. */
int symbols_add(ErrorContext *errors, Symbols *symbols, Symbol symbol, int64_t alignment);
/* -1 if there is none. */
int symbols_find(const Symbols *symbols, Span name);
