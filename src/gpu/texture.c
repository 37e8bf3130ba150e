#include "gpu/texture.h"

/* The mark tells a descriptor from an array of the same size. */
typedef struct {
    char mark[8];
    Texture texture;
} Descriptor;
static const char MARK[8] = "texture";

const char *texture_check(const Texture *texture) {
    const uint64_t types =
        bit(U8) | bit(S8) | bit(U16) | bit(S16) | bit(U32) | bit(S32) | bit(F16) | bit(F32);
    Type type = texture->type;
    if (type >= TYPE_COUNT || !has_bit(types, type))
        return "a texture's channels are integers of 8, 16 or 32 bits, f16 or f32";
    if (texture->channels != 1 && texture->channels != 2 && texture->channels != MAX_CHANNELS)
        return "a texture has 1, 2 or 4 channels";
    for (size_t axis = 0; axis < COUNT(texture->size); axis++) {
        if (texture->size[axis] < 1 || texture->size[axis] > MAX_TEXTURE_SIZE)
            return "each side of a texture has from 1 to 2^30 texels";
        if (texture->address_modes[axis] > ADDRESS_BORDER)
            return "a texture's address mode is wrap, clamp, mirror or border";
    }
    if (texture->pitch < texture->size[0] * texel_bytes(texture))
        return "a texture's pitch is at least the bytes of one row";
    if ((texture->address | (uint64_t)texture->pitch) % texel_bytes(texture))
        return "a texture's address and pitch are multiples of the size of a texel";
    if (texture->normalized_reads && !is_float(type) && type_bytes(type) == 4)
        return "only integers of 8 or 16 bits can be read as normalized floats";
    if (texture->linear_filter && !texture->is_buffer && !is_float(type) &&
        !texture->normalized_reads)
        return "linear filtering needs floats, or integers that are read as normalized floats";
    return NULL;
}

Allocation *texture_create(Memory *memory, const Texture *texture) {
    Allocation *allocation = memory_allocate(memory, sizeof(Descriptor));
    if (!allocation)
        return NULL;
    allocation->name = span_literal("texture object");
    uint8_t *bytes = memory_writable(memory, allocation, 0, sizeof(Descriptor));
    memcpy(bytes, MARK, sizeof MARK);
    memcpy(bytes + offsetof(Descriptor, texture), texture, sizeof *texture);
    return allocation;
}

Allocation *texture_find(const Memory *memory, uint64_t handle, Texture *texture) {
    Allocation *allocation = memory_nearest(memory, handle);
    if (allocation && allocation->address == handle && allocation->texture)
        allocation = memory_nearest(memory, handle = allocation->texture);
    if (!allocation || allocation->address != handle || allocation->size != sizeof(Descriptor) ||
        memcmp(allocation->bytes, MARK, sizeof MARK) != 0)
        return NULL;
    memcpy(texture, allocation->bytes + offsetof(Descriptor, texture), sizeof *texture);
    return texture_check(texture) ? NULL : allocation;
}
