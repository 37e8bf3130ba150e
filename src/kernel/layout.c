#include "kernel/layout.h"

#include "base/limits.h"

int layout_add(Loader *loader, Layout *layout, Array array, int64_t alignment) {
    if (layout->arrays.count == MAX_ARRAYS)
        fail(loader, array.declared, "there are more arrays than the limit of %d", MAX_ARRAYS);
    if (array.space == SPACE_SHARED) {
        array.address = (uint32_t)round_up(layout->shared_bytes, alignment);
        layout->shared_bytes = array.address + array_bytes(&array);
        if (layout->shared_bytes > MAX_SHARED_BYTES)
            fail(loader, array.declared, "the shared arrays take more than the limit of %s",
                 byte_size(MAX_SHARED_BYTES).text);
    } else {
        layout->array_bytes += array_bytes(&array);
        if (layout->array_bytes > MAX_ARRAY_BYTES)
            fail(loader, array.declared, "the arrays take %s, more than the limit of %s",
                 byte_size(layout->array_bytes).text, byte_size(MAX_ARRAY_BYTES).text);
        array.address = (uint32_t)(GLOBAL_BASE + layout->global_bytes);
        /* The empty page after each array catches an index that runs a little too far. */
        layout->global_bytes += round_up(array_bytes(&array), PAGE_BYTES) + PAGE_BYTES;
    }
    array.name = span_string(loader->arena, array.declared);
    names_set(&layout->by_name, loader->arena, array.declared, layout->arrays.count);
    *APPEND(loader->arena, layout->arrays) = array;
    return layout->arrays.count - 1;
}

const Array *layout_find(const Layout *layout, Span name) {
    const Name *found = names_find(&layout->by_name, name);
    return found ? &layout->arrays.items[found->value] : NULL;
}

const Array *layout_nearest(const Layout *layout, Space space, int64_t address) {
    const Array *nearest = NULL;
    int64_t least = INT64_MAX;
    address = CLAMP(address, INT64_MIN / 2, INT64_MAX / 2);
    for (int i = 0; i < layout->arrays.count && least > 0; i++) {
        const Array *array = &layout->arrays.items[i];
        int64_t distance =
            MAX(array->address - address, address - (array->address + array_bytes(array) - 1));
        if (array->space == space && distance < least) {
            nearest = array;
            least = distance;
        }
    }
    return nearest;
}

static void store_numbers(Type type, uint8_t *to, const Number *numbers, bool is_real, int count) {
    if (type == F32 && !is_real) {
        for (int i = 0; i < count; i++)
            store_bits(to + sizeof(float) * i, f32_bits((float)numbers[i].integer), sizeof(float));
        return;
    }
    for (int i = 0; i < count; i++, to += type_bytes(type))
        store_bits(to, number_to_bits(type, numbers[i], is_real), type_bytes(type));
}

bool array_fill(const Array *array, uint8_t *bytes, int64_t first, int64_t end, Error *error) {
    int size = type_bytes(array->type);
    for (int64_t i = first; array->values && i < end; i++)
        store_bits(bytes + i * size, array->values[i % array->value_count], size);
    Number numbers[EXPR_BATCH];
    for (int64_t i = first; array->fill && i < end; i += EXPR_BATCH) {
        int count = (int)MIN(EXPR_BATCH, end - i);
        if ((i == first || array->fill->uses_index) &&
            !expr_evaluate(array->fill, i, count, numbers, error))
            return false;
        store_numbers(array->type, bytes + i * size, numbers, array->fill->is_real, count);
    }
    return true;
}
