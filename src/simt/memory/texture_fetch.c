#include "simt/memory/texture_fetch.h"

#include "gpu/texture.h"
#include "simt/memory/lane_access.h"

#include <inttypes.h>

enum { AXES = 3, WEIGHT_STEPS = 256 };

/* The two texels on either side of a coordinate along one axis, and the weight of texels[1]. A
 * texel of -1 is the border. */
typedef struct {
    int64_t texels[2];
    float weight;
} TexelPair;

typedef struct {
    Texture texture;
    TexelPair axes[AXES];
    bool blends;
    float sums[MAX_CHANNELS];
    uint32_t results[MAX_CHANNELS];
} Sample;

/* Maps a texel that may lie outside the texture to one inside, or to -1 for the border. Wrapping
 * and mirroring need normalized coordinates. */
static int64_t apply_address_mode(const Texture *texture, int axis, int64_t texel) {
    int64_t size = texture->size[axis], round = (texel % (2 * size) + 2 * size) % (2 * size);
    AddressMode mode = texture->is_buffer ? ADDRESS_BORDER : texture->address_modes[axis];
    if (mode == ADDRESS_BORDER)
        return texel >= 0 && texel < size ? texel : -1;
    if (mode == ADDRESS_CLAMP || !texture->normalized_coordinates)
        return CLAMP(texel, 0, size - 1);
    return round < size ? round : mode == ADDRESS_WRAP ? round - size : 2 * size - 1 - round;
}

/* Texel i has its centre at i + 0.5, and a filter weight has eight bits of fraction. */
static TexelPair find_texels(const Sample *sample, int axis, Type type, uint64_t bits,
                             int32_t offset) {
    const Texture *texture = &sample->texture;
    double position = type_bits_to_double(type, bits);
    if (type == F32 && texture->normalized_coordinates)
        position *= (double)texture->size[axis];
    position = isnan(position) ? 0 : CLAMP(position, -0x1p40, 0x1p40);
    if (sample->blends)
        position = round((position - 0.5) * WEIGHT_STEPS) / WEIGHT_STEPS;
    int64_t first = (int64_t)floor(position) + offset;
    return (TexelPair){
        {apply_address_mode(texture, axis, first), apply_address_mode(texture, axis, first + 1)},
        sample->blends ? (float)(position - floor(position)) : 0};
}

static bool start_sample(const Warp *warp, const Op *op, int lane, Sample *sample) {
    const Modifiers *modifiers = &op->instruction->modifiers;
    uint64_t handle = warp_read_lane(warp, op->sources[0], lane);
    *sample = (Sample){0};
    /* SASS keeps only the lower 32 bits of a texture object's handle. */
    const Memory *memory = warp->grid->memory;
    for (int i = 0; warp->grid->launch->kernel->sass && i < memory->count; i++)
        if ((uint32_t)memory->allocations[i]->address == handle)
            handle = memory->allocations[i]->address;
    if (!texture_find(memory, handle, &sample->texture)) {
        warp_fault(warp, FAULT_ADDRESS, lane, "0x%" PRIx64 " is no texture object", handle);
        return false;
    }
    const Texture *texture = &sample->texture;
    sample->blends =
        op->instruction->opcode == OP_tld4 ||
        (texture->linear_filter && !texture->is_buffer && modifiers->second_type == F32);
    int first = 1 + (modifiers->layered_dimensions > 0), offsets = first + modifiers->dimensions;
    for (int axis = 0; axis < modifiers->dimensions; axis++)
        sample->axes[axis] =
            find_texels(sample, axis, modifiers->second_type,
                        warp_read_lane(warp, op->sources[first + axis], lane),
                        offsets < op->instruction->sources.count
                            ? (int32_t)warp_read_lane(warp, op->sources[offsets + axis], lane)
                            : 0);
    if (modifiers->layered_dimensions) {
        int64_t layer = (int32_t)warp_read_lane(warp, op->sources[1], lane);
        sample->axes[AXES - 1].texels[0] = CLAMP(layer, 0, texture->size[AXES - 1] - 1);
    }
    return true;
}

static bool gives_floats(const Texture *texture) {
    return is_float(texture->type) || texture->normalized_reads;
}

/* Returns one channel as the bits of a float or of a 32-bit integer. `texel` is null for the
 * border. */
static uint32_t channel_of(const Texture *texture, const uint8_t *texel, int channel) {
    Type type = texture->type;
    if (channel >= texture->channels)
        return 0;
    if (!texel)
        return texture->is_buffer ? 0 : f32_bits(texture->border[channel]);
    uint64_t bits = load_bits(texel + (ptrdiff_t)channel * type_bytes(type), type_bytes(type));
    if (type == F32 || !gives_floats(texture))
        return (uint32_t)extend(type, bits);
    double value = type_bits_to_double(type, bits);
    if (!is_float(type))
        value = MAX(value / (double)first_bits(type_bits(type) - is_signed(type)), -1);
    if (texture->srgb && type == U8 && channel < MAX_CHANNELS - 1)
        value = value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
    return f32_bits((float)value);
}

/* Adds one texel of the filter to the sample. Bit a of `corner` picks one of the two texels along
 * axis a. Returns false after a fault. */
static bool add_corner(Warp *warp, const Op *op, Access *access, int lane, int corner,
                       Sample *sample) {
    const Texture *texture = &sample->texture;
    int64_t at[AXES];
    float weight = 1;
    for (int axis = 0; axis < AXES; axis++) {
        const TexelPair *pair = &sample->axes[axis];
        at[axis] = pair->texels[has_bit(corner, axis)];
        weight *= has_bit(corner, axis) ? pair->weight : 1 - pair->weight;
    }
    bool gathers = op->instruction->opcode == OP_tld4, is_inside = (at[0] | at[1] | at[2]) >= 0;
    if (weight == 0 && !gathers)
        return true;
    uint64_t address = texture->address +
                       (uint64_t)(at[2] * texture->size[1] + at[1]) * texture->pitch +
                       at[0] * texel_bytes(texture);
    access->bytes = texel_bytes(texture);
    const uint8_t *texel =
        is_inside ? lane_access_add(warp, access, lane, SPACE_GLOBAL, address, access->bytes)
                  : NULL;
    if (gathers) {
        /* tld4 returns its texels anticlockwise from the lower left. */
        static const int results[] = {3, 2, 0, 1};
        sample->results[results[corner]] =
            channel_of(texture, texel, op->instruction->modifiers.mode - 1);
    }
    for (int channel = 0; channel < MAX_CHANNELS && !gathers; channel++) {
        uint32_t bits = channel_of(texture, texel, channel);
        sample->sums[channel] += weight * as_f32(bits);
        sample->results[channel] = weight == 1 ? bits : f32_bits(sample->sums[channel]);
    }
    return texel || !is_inside;
}

OP_HANDLER(texture_fetch) {
    const Instruction *fetch = op->instruction;
    Sample samples[MAX_LANES];
    bool blends = false;
    EACH_BIT (lane, enabled) {
        if (!start_sample(warp, op, lane, &samples[lane]))
            return;
        blends |= samples[lane].blends;
    }
    for (int corner = 0; corner < (blends ? 1 << fetch->modifiers.dimensions : 1); corner++) {
        Access *access = lane_access_begin(accesses, 1, false);
        int least = MAX_CHANNELS * sizeof(float);
        EACH_BIT (lane, enabled) {
            if (!add_corner(warp, op, access, lane, corner, &samples[lane]))
                return;
            least = MIN(least, texel_bytes(&samples[lane].texture));
        }
        /* The lanes may read different textures, so the access gets the smallest size of texel. */
        access->bytes = least;
        lane_access_end(warp, accesses);
    }
    EACH_BIT (lane, enabled) {
        for (int i = 0; i < fetch->results.count; i++) {
            uint32_t bits = i < MAX_CHANNELS ? samples[lane].results[i] : true;
            warp_write_lane(warp, op->results[i], lane,
                            fetch->results.items[i].type == F16
                                ? narrow_from_float(F16, as_f32(bits), 0)
                                : bits);
        }
    }
}
