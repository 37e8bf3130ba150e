#include "isa/symbols.h"

#include "base/limits.h"

const char HEAP_NAME[] = "device heap", WORKSPACE_NAME[] = "grid workspace";

int symbols_add(ErrorContext *errors, Symbols *symbols, Symbol symbol, int64_t alignment) {
    if (symbols->list.count == MAX_ARRAYS)
        error_raise(errors, symbol.declared, "there are more arrays than the limit of %d",
                    MAX_ARRAYS);
    if (symbol.space == SPACE_SHARED) {
        symbol.alignment = (uint32_t)alignment;
        symbol.offset = (uint32_t)round_up(symbols->shared_bytes, alignment);
        symbols->shared_bytes = symbol.offset + symbol_bytes(&symbol);
        if (symbols->shared_bytes > MAX_SHARED_BYTES)
            error_raise(errors, symbol.declared, "the shared arrays take more than the limit of %s",
                        phrase_bytes(MAX_SHARED_BYTES).text);
    } else {
        symbols->global_bytes += symbol.is_sparse ? 0 : symbol_bytes(&symbol);
        if (symbols->global_bytes > MAX_ARRAY_BYTES)
            error_raise(errors, symbol.declared, "the arrays take %s, more than the limit of %s",
                        phrase_bytes(symbols->global_bytes).text,
                        phrase_bytes(MAX_ARRAY_BYTES).text);
    }
    symbol.name = span_string(errors->arena, symbol.declared);
    names_set(&symbols->by_name, errors->arena, symbol.declared, symbols->list.count);
    if (symbol.stands_for.length)
        names_set(&symbols->by_name, errors->arena, symbol.stands_for, symbols->list.count);
    *APPEND(errors->arena, symbols->list) = symbol;
    return symbols->list.count - 1;
}

int symbols_find(const Symbols *symbols, Span name) {
    const Name *found = names_find(&symbols->by_name, name);
    return found ? (int)found->value : -1;
}
