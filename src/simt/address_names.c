#include "simt/address_names.h"

#include <inttypes.h>

static ArrayElement element_at(Phrase name, Type type, int64_t bytes, int64_t offset) {
    int size = MAX(type_bytes(type), 1);
    return (ArrayElement){.name = name,
                          .type = type,
                          .length = bytes / size,
                          .index = (offset - (offset < 0 ? size - 1 : 0)) / size};
}

static ArrayElement nearest_shared(const Launch *launch, int64_t address, Type otherwise) {
    const Kernel *kernel = launch->kernel;
    Symbol dynamic = kernel->dynamic;
    dynamic.space = dynamic.type ? SPACE_SHARED : SPACE_GENERIC;
    dynamic.offset = (uint32_t)kernel->dynamic_shared;
    dynamic.length = launch->shared_bytes / MAX(type_bytes(dynamic.type), 1);
    const Symbol *nearest = NULL;
    int64_t least = INT64_MAX;
    for (int i = 0; i <= kernel->symbols.list.count; i++) {
        const Symbol *symbol =
            i < kernel->symbols.list.count ? &kernel->symbols.list.items[i] : &dynamic;
        int64_t offset = address - symbol->offset,
                distance = MAX(-offset, offset - (symbol_bytes(symbol) - 1));
        if (symbol->space == SPACE_SHARED && distance < least) {
            nearest = symbol;
            least = distance;
        }
    }
    if (!nearest)
        return (ArrayElement){0};
    Type type = symbol_element(nearest);
    return element_at(demangle_variable(nearest->declared), type == B8 ? otherwise : type,
                      symbol_bytes(nearest), address - nearest->offset);
}

Phrase allocation_name(const Launch *launch, const Allocation *allocation) {
    if (allocation->name.length)
        return demangle_variable(allocation->name);
    const Kernel *kernel = launch->kernel;
    for (int i = 0; i < kernel->parameters.count; i++) {
        const Parameter *parameter = &kernel->parameters.items[i];
        if (parameter->bytes == 8 &&
            allocation_holds(allocation, load_bits(launch->parameters + parameter->offset, 8)))
            return kernel_parameter_name(kernel, i);
    }
    return phrase("memory_%" PRIx64, allocation->address);
}

ArrayElement array_element_near(const Launch *launch, const Memory *memory, StateSpace space,
                                int64_t address, Type otherwise) {
    if (space == SPACE_SHARED)
        return nearest_shared(launch, address, otherwise);
    const Allocation *found =
        space == SPACE_GLOBAL ? memory_nearest(memory, MAX(address, 0)) : NULL;
    if (!found)
        return (ArrayElement){0};
    bool is_known = found->name.length && found->type != B8 && !found->is_heap;
    return element_at(allocation_name(launch, found), is_known ? found->type : otherwise,
                      found->size, address - (int64_t)found->address);
}
