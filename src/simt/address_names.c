#include "simt/address_names.h"

#include "debug/types.h"

#include <inttypes.h>

static ArrayElement element_at(Phrase name, Type type, int64_t bytes, int64_t offset) {
    int size = MAX(type_bytes(type), 1);
    return (ArrayElement){.name = name,
                          .type = type,
                          .length = bytes / size,
                          .index = (offset - (offset < 0 ? size - 1 : 0)) / size,
                          .offset = offset,
                          .bytes = bytes};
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
    ArrayElement element =
        element_at(demangle_variable(nearest->declared), type == B8 ? otherwise : type,
                   symbol_bytes(nearest), address - nearest->offset);
    element.symbol = nearest->declared;
    return element;
}

/* An allocation that the host made has no name, so it is named after the kernel argument that
 * points into it. */
static Phrase allocation_name(const Launch *launch, const Allocation *allocation) {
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
    ArrayElement element =
        element_at(allocation_name(launch, found), is_known ? found->type : otherwise, found->size,
                   address - (int64_t)found->address);
    element.allocation = found;
    EACH (const Symbol, symbol, launch->kernel->symbols.list)
        if (symbol->space == SPACE_GLOBAL &&
            launch->addresses[symbol - launch->kernel->symbols.list.items] == found->address)
            element.symbol = symbol->stands_for.length ? symbol->stands_for : symbol->declared;
    return element;
}

/* The search among a launch's arguments for a pointer into an array. */
typedef struct {
    const Launch *launch;
    const Allocation *allocation;
    const DebugType *target; /* of the first such pointer, or null */
    Phrase name;
} PointerSearch;

/* A pointer to bytes says little about what lies there, so any other is preferred. */
static void find_pointer(PointerSearch *search, const char *name, const DebugType *type,
                         int64_t offset) {
    const Launch *launch = search->launch;
    EACH (const DebugMember, member, type->members)
        find_pointer(search, phrase("%s%s%s", name, *member->name ? "." : "", member->name).text,
                     member->type, offset + member->offset);
    if (type->kind != DEBUG_POINTER || offset + type->bytes > launch->kernel->parameter_bytes ||
        (search->target && (search->target->bytes > 1 || type->target->bytes <= 1)))
        return;
    uint64_t address = load_bits(launch->parameters + offset, (int)type->bytes);
    if (allocation_holds(search->allocation, address) &&
        (address - search->allocation->address) % MAX(type->target->bytes, 1) == 0) {
        search->target = type->target;
        search->name = phrase("%s", name);
    }
}

static DebugType array_of(const DebugType *element, int64_t bytes) {
    if (!element || !element->bytes || !debug_type_smallest_number(element))
        return (DebugType){.kind = DEBUG_OPAQUE};
    return (DebugType){.kind = DEBUG_ARRAY,
                       .name = "",
                       .bytes = bytes,
                       .target = element,
                       .length = bytes / element->bytes};
}

/* An optimizer may shrink a variable, which then no longer has its type. */
ArrayElement array_element_declared(const Launch *launch, const Memory *memory, StateSpace space,
                                    int64_t address, Type otherwise) {
    const Kernel *kernel = launch->kernel;
    ArrayElement array = array_element_near(launch, memory, space, address, otherwise);
    const DebugInfo *info = array.bytes ? debug_source_info(kernel->debug) : NULL;
    const DebugType *type = debug_symbol_type(info, array.symbol);
    if (type && type->kind == DEBUG_ARRAY && !type->length)
        array.declared = array_of(type->target, array.bytes);
    else if (type && type->bytes == array.bytes && debug_type_smallest_number(type))
        array.declared = *type;
    if (array.declared.kind || !array.allocation || array.allocation->is_heap)
        return array;
    PointerSearch search = {.launch = launch, .allocation = array.allocation};
    const DebugScope *function = debug_function_named(info, kernel->entry);
    const DebugVariable *parameter = NULL;
    for (int i = 0; i < kernel->parameters.count && (parameter = debug_parameter(function, i)); i++)
        find_pointer(&search, parameter->name, parameter->type, kernel->parameters.items[i].offset);
    array.declared = array_of(search.target, array.bytes);
    if (*search.name.text && (!array.allocation->name.length || strchr(search.name.text, '.')))
        array.name = search.name;
    return array;
}

Phrase array_element_text(const ArrayElement *array, int64_t offset, int64_t bytes) {
    const DebugType *type = &array->declared;
    if (!type->kind)
        return phrase("%s[%" PRId64 "]", array->name.text,
                      element_at(array->name, array->type, array->bytes, offset).index);
    /* Beside a variable that is no array, there can only be others like it. */
    DebugType several = array_of(type, type->bytes);
    if (type->kind != DEBUG_ARRAY && (offset < 0 || offset >= type->bytes))
        type = &several;
    return phrase("%s%s", array->name.text, debug_type_part_at(type, offset, bytes).path.text);
}

Phrase array_size_text(const ArrayElement *array) {
    const DebugType *type = &array->declared;
    if (type->kind != DEBUG_ARRAY || type->target->kind != DEBUG_ARRAY)
        return phrase_count(!type->kind                 ? array->length
                            : type->kind == DEBUG_ARRAY ? type->length
                                                        : 1,
                            "element");
    Phrase text = {""};
    for (; type->kind == DEBUG_ARRAY; type = type->target)
        phrase_add(&text, "%s%s", *text.text ? " x " : "", phrase_number(type->length).text);
    return phrase("%s elements", text.text);
}
