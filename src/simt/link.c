#include "simt/link.h"

/* A variable is identified by the place of its declaration, which all kernels of its module
 * share. */
static Allocation *allocation_of(const Memory *memory, const Symbol *symbol) {
    for (int i = 0; i < memory->count; i++)
        if (memory->allocations[i]->name.at == symbol->declared.at)
            return memory->allocations[i];
    return NULL;
}

void symbol_initialize(const Kernel *kernel, const uint64_t *addresses, const Symbol *symbol,
                       uint8_t *bytes) {
    if (symbol->contents)
        memcpy(bytes, symbol->contents, symbol_bytes(symbol));
    EACH (const Relocation, at, symbol->relocations)
        store_bits(bytes + at->offset,
                   (symbol_base(kernel, addresses, at->symbol) + at->addend) >> at->shift,
                   at->bytes);
}

static void copy_contents(const Allocation *allocation, int64_t from, int64_t to) {
    memcpy(allocation->bytes + from, (const uint8_t *)allocation->context + from, to - from);
}

static Allocation *place_symbol(ErrorContext *errors, Memory *memory, const Symbol *symbol) {
    int64_t bytes = symbol_bytes(symbol);
    if (symbol->address && !memory_is_vacant(memory, symbol->address, bytes))
        error_raise(errors, symbol->declared,
                    "at this address, '%s' overlaps another array or a window of "
                    "generic addresses",
                    symbol->name);
    Allocation *allocation = symbol->address ? memory_map(memory, symbol->address, bytes, NULL)
                                             : memory_allocate(memory, bytes);
    if (!allocation)
        error_raise_no_memory(errors);
    return allocation;
}

const uint64_t *link_kernel(ErrorContext *errors, Memory *memory, const Kernel *kernel) {
    int count = kernel->symbols.list.count;
    const Symbol *symbols = kernel->symbols.list.items;
    uint64_t *addresses = NEW(errors->arena, uint64_t, count);
    Allocation **added = NEW(errors->arena, Allocation *, count);
    for (int i = 0; i < count; i++) {
        if (symbols[i].space == SPACE_SHARED) {
            addresses[i] = symbols[i].offset;
            continue;
        }
        Allocation *allocation = allocation_of(memory, &symbols[i]);
        if (!allocation) {
            allocation = added[i] = place_symbol(errors, memory, &symbols[i]);
            allocation->name = symbols[i].declared;
            allocation->type = symbols[i].type;
        }
        allocation->is_constant = symbols[i].is_constant;
        allocation->is_heap = i == kernel->heap;
        allocation->type = symbols[i].element ? symbols[i].element : allocation->type;
        addresses[i] = allocation->address;
    }
    for (int i = 0; i < count; i++) {
        if (!added[i] || !symbols[i].contents)
            continue;
        uint8_t *contents = NEW(errors->arena, uint8_t, added[i]->size);
        symbol_initialize(kernel, addresses, &symbols[i], contents);
        added[i]->refill = copy_contents;
        added[i]->context = contents;
        copy_contents(added[i], 0, added[i]->size);
    }
    return addresses;
}

Launch launch_with_kernel(Arena *arena, const Launch *launch, const Kernel *kernel) {
    Launch other = *launch;
    uint64_t *addresses = NEW(arena, uint64_t, kernel->symbols.list.count);
    for (int i = 0; i < kernel->symbols.list.count; i++) {
        const Symbol *symbol = &kernel->symbols.list.items[i];
        addresses[i] = symbol->space == SPACE_SHARED ? symbol->offset : launch->addresses[i];
    }
    other.kernel = kernel;
    other.addresses = addresses;
    other.shared_contents = NULL;
    return other;
}
