/* A fetch blends up to eight texels, the corners of a box around its coordinates. Each step here is
 * a loop over the 32 lanes of a slice that vectorizes, as the lanes nearly always share a texture.
 * If they do not, the steps run once for each texture. */
#include "simt/memory/texture_fetch.h"

#include "base/portable_math.h"
#include "simt/lower/lane_values.h"
#include "simt/memory/gather_scatter.h"

#include <inttypes.h>
#include <pthread.h>

enum { AXES = 3, WEIGHT_STEPS = 256, QUIET_NAN_BIT = 1 << 22 };

/* Each lane's texel on one side of its coordinate, along one axis. */
typedef struct {
    uint64_t offsets[VREG_LANES]; /* in bytes */
    float weights[VREG_LANES];
    uint32_t inside; /* the lanes whose texel is no part of the border */
} Side;

/* A fetch from one texture, by some lanes of one slice. */
typedef struct {
    const LoweredOp *op;
    const RegisterFiles *files;
    int slice;
    uint32_t lanes;
    Texture texture;
    bool gathers, blends;
    int dimensions;
    VectorRegister on_face[2];    /* the coordinates within a cube map's face */
    uint64_t origins[VREG_LANES]; /* the address of each lane's layer */
    Side sides[AXES][2];
    VectorRegister results[MAX_CHANNELS];
} Fetch;

INLINE const uint32_t *source_lanes(const Fetch *fetch, int source) {
    bool exists = source < fetch->op->instruction->sources.count;
    return vreg_at(fetch->files, exists ? fetch->op->sources[source].low : ZERO_VREG)->lane;
}

INLINE uint64_t axis_stride(const Texture *texture, int axis) {
    return axis == 0 ? (uint64_t)texel_bytes(texture)
                     : (uint64_t)texture->pitch * (axis == 1 ? 1 : texture->size[1]);
}

/* Finds the texels `step` after the given ones, which may lie outside the texture. They are
 * doubles, as the host has no SIMD division of integers. Wrapping and mirroring need normalized
 * coordinates. */
INLINE void apply_address_mode(const Texture *texture, int axis, const double *texels, int step,
                               Side *side) {
    AddressMode mode = texture->is_buffer ? ADDRESS_BORDER : texture->address_modes[axis];
    double last = (double)texture->size[axis] - 1,
           period = (last + 1) * (mode == ADDRESS_MIRROR ? 2 : 1), per_texel = 1 / period;
    int32_t found[VREG_LANES];
    uint32_t inside = 0;
    if (mode == ADDRESS_BORDER) {
        EACH_LANE (lane) {
            double texel = texels[lane] + step;
            found[lane] = (int32_t)(texel < 0 || texel > last ? -1 : texel);
        }
    } else if (mode == ADDRESS_CLAMP || !texture->normalized_coordinates) {
        EACH_LANE (lane)
            found[lane] = (int32_t)CLAMP(texels[lane] + step, 0, last);
    } else {
        /* The half keeps the quotient so far from an integer that its rounding does no harm. */
        EACH_LANE (lane) {
            double texel = texels[lane] + step,
                   rest = texel - floor((texel + 0.5) * per_texel) * period;
            found[lane] = (int32_t)(rest <= last ? rest : period - 1 - rest);
        }
    }
    uint64_t stride = axis_stride(texture, axis);
    EACH_LANE (lane) {
        inside |= LANE_BIT[lane] & -(uint32_t)(found[lane] >= 0);
        side->offsets[lane] = (uint32_t)found[lane] * stride;
    }
    side->inside = inside;
}

/* Does what round does, which does not vectorize. */
INLINE double round_half_away(double value) {
    return trunc(value + copysign(0x1.fffffffffffffp-2, value));
}

/* Texel i has its centre at i + 0.5, and a filter weight has eight bits of fraction. */
VECTORIZED static void find_sides(Fetch *fetch, int axis) {
    const Modifiers *modifiers = &fetch->op->instruction->modifiers;
    const Texture *texture = &fetch->texture;
    int source = 1 + (modifiers->layered_dimensions > 0) + axis;
    const uint32_t *coordinates =
                       modifiers->cube ? fetch->on_face[axis].lane : source_lanes(fetch, source),
                   *offsets = source_lanes(fetch, source + modifiers->dimensions);
    double positions[VREG_LANES], texels[VREG_LANES],
        scale = texture->normalized_coordinates ? (double)texture->size[axis] : 1;
    if (modifiers->second_type == F32) {
        EACH_LANE (lane) {
            double position = as_f32(coordinates[lane]) * scale;
            positions[lane] = isnan(position) ? 0 : CLAMP(position, -0x1p40, 0x1p40);
        }
    } else {
        EACH_LANE (lane)
            positions[lane] = (int32_t)coordinates[lane];
    }
    Side *sides = fetch->sides[axis];
    if (fetch->blends) {
        EACH_LANE (lane) {
            positions[lane] =
                round_half_away((positions[lane] - 0.5) * WEIGHT_STEPS) / WEIGHT_STEPS;
            sides[1].weights[lane] = (float)(positions[lane] - floor(positions[lane]));
            sides[0].weights[lane] = 1 - sides[1].weights[lane];
        }
    }
    EACH_LANE (lane)
        texels[lane] = floor(positions[lane]) + (int32_t)offsets[lane];
    for (int step = 0; step <= fetch->blends; step++)
        apply_address_mode(texture, axis, texels, step, &sides[step]);
}

VECTORIZED static void find_layers(Fetch *fetch) {
    const Texture *texture = &fetch->texture;
    EACH_LANE (lane)
        fetch->origins[lane] = texture->address;
    if (!fetch->op->instruction->modifiers.layered_dimensions)
        return;
    const uint32_t *layers = source_lanes(fetch, 1);
    int faces = fetch->op->instruction->modifiers.cube ? CUBE_FACES : 1;
    int32_t last = (int32_t)texture->size[AXES - 1] / faces - 1;
    uint64_t stride = axis_stride(texture, AXES - 1) * faces;
    EACH_LANE (lane)
        fetch->origins[lane] += (uint32_t)CLAMP((int32_t)layers[lane], 0, last) * stride;
}

/* A cube map is six layers, and the longest axis of a direction picks one. The table is that of
 * "Cubemap Textures" in the Programming Guide. */
static void find_faces(Fetch *fetch) {
    int first = 1 + (fetch->op->instruction->modifiers.layered_dimensions > 0);
    EACH_LANE (lane) {
        float x = as_f32(source_lanes(fetch, first)[lane]),
              y = as_f32(source_lanes(fetch, first + 1)[lane]),
              z = as_f32(source_lanes(fetch, first + 2)[lane]);
        const struct {
            float major, s, t;
        } faces[CUBE_FACES] = {{x, -z, -y}, {-x, z, -y}, {y, x, z},
                               {-y, x, -z}, {z, x, -y},  {-z, -x, -y}};
        int face = 0;
        for (int other = 1; other < CUBE_FACES; other++)
            face = faces[other].major >= faces[face].major ? other : face;
        fetch->on_face[0].lane[lane] = f32_bits((faces[face].s / faces[face].major + 1) / 2);
        fetch->on_face[1].lane[lane] = f32_bits((faces[face].t / faces[face].major + 1) / 2);
        fetch->origins[lane] += face * axis_stride(&fetch->texture, AXES - 1);
    }
    fetch->texture.normalized_coordinates = true;
}

static float srgb_table[UINT8_MAX + 1];

static void fill_srgb_table(void) {
    for (int i = 0; i <= UINT8_MAX; i++)
        srgb_table[i] = (float)linear_from_srgb(i);
}

/* Loads one channel of each lane's texel, as the bits of a float or of a 32-bit integer. */
INLINE void load_channel(const Texture *texture, uint8_t *const *texels, ptrdiff_t channel,
                         uint32_t *restrict values) {
    Type type = texture->type;
#define LOAD(as)                                                                                   \
    EACH_LANE (lane)                                                                               \
    values[lane] =                                                                                 \
        (uint32_t)extend(as, load_bits(texels[lane] + channel * type_bytes(as), type_bytes(as)))
    switch (type) {
    case U8: LOAD(U8); break;
    case S8: LOAD(S8); break;
    case S16: LOAD(S16); break;
    case U16:
    case F16: LOAD(U16); break;
    default: LOAD(U32); return;
    }
    if (type == F16) {
        EACH_LANE (lane) {
            float value = narrow_to_float(F16, values[lane]);
            values[lane] = f32_bits(value) | (isnan(value) ? QUIET_NAN_BIT : 0);
        }
    } else if (texture->normalized_reads && texture->srgb && type == U8 &&
               channel < MAX_CHANNELS - 1) {
        static pthread_once_t once = PTHREAD_ONCE_INIT;
        pthread_once(&once, fill_srgb_table);
        EACH_LANE (lane)
            values[lane] = f32_bits(srgb_table[values[lane]]);
    } else if (texture->normalized_reads) {
        float most = (float)first_bits(type_bits(type) - is_signed(type));
        EACH_LANE (lane)
            values[lane] = f32_bits(MAX((float)(int32_t)values[lane] / most, -1));
    }
}

/* One channel of the texels at `where`. The lanes that take no part get the border's colour. */
INLINE void read_channel(const Texture *texture, const LaneAddresses *where, int channel,
                         uint32_t *restrict values) {
    bool exists = channel < texture->channels;
    uint32_t border = exists && !texture->is_buffer ? f32_bits(texture->border[channel]) : 0;
    if (!exists || !where->lanes) {
        EACH_LANE (lane)
            values[lane] = border;
        return;
    }
    load_channel(texture, where->bytes, channel, values);
    EACH_LANE (lane)
        values[lane] = choose_lane(where->lanes, lane, values[lane], border);
}

/* Finds the addresses and the weights of a corner. Bit a of `corner` picks the side along axis a. A
 * filter reads no texel that has no weight. */
INLINE void find_corner(const Fetch *fetch, int corner, LaneAddresses *restrict where,
                        float *restrict weights) {
    uint32_t lanes = fetch->lanes, weighted = 0;
    EACH_LANE (lane) {
        where->addresses[lane] = fetch->origins[lane];
        weights[lane] = 1;
    }
    for (int axis = 0; axis < fetch->dimensions; axis++) {
        const Side *side = &fetch->sides[axis][has_bit(corner, axis)];
        lanes &= side->inside;
        EACH_LANE (lane)
            where->addresses[lane] += side->offsets[lane];
        if (fetch->blends && !fetch->gathers)
            EACH_LANE (lane)
                weights[lane] *= side->weights[lane];
    }
    EACH_LANE (lane)
        weighted |= LANE_BIT[lane] & -(uint32_t)(weights[lane] != 0);
    where->space = SPACE_GLOBAL;
    where->slice = fetch->slice;
    where->lanes = lanes & weighted;
}

/* Adds one corner's texels to the results. Returns false after a fault. */
VECTORIZED static bool add_corner(Warp *warp, Fetch *fetch, int corner, Access *access) {
    const Texture *texture = &fetch->texture;
    LaneAddresses where;
    float weights[VREG_LANES];
    find_corner(fetch, corner, &where, weights);
    if (where.lanes && !gather_scatter_locate(warp, access, &where))
        return false;
    if (fetch->gathers) {
        /* tld4 returns its texels anticlockwise from the lower left. */
        static const int results[] = {3, 2, 0, 1};
        read_channel(texture, &where, fetch->op->instruction->modifiers.mode - 1,
                     fetch->results[results[corner]].lane);
        return true;
    }
    for (int channel = 0; channel < texture->channels; channel++) {
        uint32_t values[VREG_LANES], *sums = fetch->results[channel].lane;
        read_channel(texture, &where, channel, values);
        /* A texel that has all the weight keeps its bits, as it may be an integer or a NaN. Of two
         * NaNs the later one counts, and opposite infinities give the GPU's NaN, on every host. */
        EACH_LANE (lane) {
            uint32_t old = sums[lane], value = values[lane];
            float term = weights[lane] * as_f32(value), total = as_f32(old) + term;
            uint32_t sum = isnan(term)          ? f32_bits(term)
                           : isnan(as_f32(old)) ? old
                           : isnan(total)       ? F32_MAGNITUDE
                                                : f32_bits(total);
            sums[lane] = weights[lane] == 0 ? old : weights[lane] == 1 ? value : sum;
        }
    }
    return true;
}

/* A result after the four channels is the predicate that says that the texel is resident. */
VECTORIZED static void write_results(const Fetch *fetch) {
    const LoweredOp *op = fetch->op;
    for (int i = 0; i < op->instruction->results.count; i++) {
        LaneValues values;
        if (i >= MAX_CHANNELS) {
            EACH_LANE (lane)
                values.low.lane[lane] = true;
        } else if (op->instruction->results.items[i].type == F16) {
            EACH_LANE (lane)
                values.low.lane[lane] =
                    narrow_from_float(F16, as_f32(fetch->results[i].lane[lane]), 0);
        } else {
            vreg_write(&values.low, &fetch->results[i], UINT32_MAX);
        }
        lane_values_write(&values, U32, fetch->files, op->results[i], fetch->lanes);
    }
}

VECTORIZED static uint32_t lanes_with_handle(const Fetch *fetch, uint64_t handle) {
    VregPair handles = fetch->op->sources[0];
    return lanes_holding(vreg_at(fetch->files, handles.low)->lane, (uint32_t)handle) &
           lanes_holding(vreg_at(fetch->files, handles.high)->lane, (uint32_t)(handle >> 32));
}

bool texture_of_handle(const Warp *warp, int lane, uint64_t handle, Texture *texture) {
    /* SASS keeps only the lower 32 bits of a handle. */
    const Memory *memory = warp->grid->memory;
    for (int i = 0; warp->grid->launch->kernel->sass && i < memory->count; i++)
        if ((uint32_t)memory->allocations[i]->address == handle)
            handle = memory->allocations[i]->address;
    if (texture_find(memory, handle, texture))
        return true;
    warp_fault(warp, FAULT_ADDRESS, lane, "0x%" PRIx64 " is no texture object or surface object",
               handle);
    return false;
}

/* Starts the fetch of the lowest of `lanes`, and of those in its slice that use the same texture.
 * Returns false after a fault. */
static bool start_fetch(const Warp *warp, const LoweredOp *op, Bitmask lanes, Fetch *fetch) {
    int lane = lowest_bit(lanes);
    uint64_t handle = warp_read_lane(warp, op->sources[0], lane);
    fetch->op = op;
    fetch->slice = lane / VREG_LANES;
    fetch->files = &warp->files[fetch->slice];
    fetch->lanes = slice_lanes(lanes, fetch->slice) & lanes_with_handle(fetch, handle);
    if (!texture_of_handle(warp, lane, handle, &fetch->texture))
        return false;
    const Modifiers *modifiers = &op->instruction->modifiers;
    fetch->gathers = op->instruction->opcode == OP_tld4;
    fetch->blends = fetch->gathers || (fetch->texture.linear_filter && !fetch->texture.is_buffer &&
                                       modifiers->second_type == F32);
    memset(fetch->results, 0, sizeof fetch->results);
    find_layers(fetch);
    if (modifiers->cube)
        find_faces(fetch);
    fetch->dimensions = modifiers->cube ? TEXTURE_2D : modifiers->dimensions;
    for (int axis = 0; axis < fetch->dimensions; axis++)
        find_sides(fetch, axis);
    return true;
}

/* Each corner is one access, whatever textures its lanes read. The access gets the smallest size of
 * their texels. */
OP_HANDLER(texture_fetch) {
    int least = MAX_CHANNELS * sizeof(float);
    Fetch fetch;
    for (Bitmask left = enabled; left;
         left &= ~((Bitmask)fetch.lanes << fetch.slice * VREG_LANES)) {
        if (!start_fetch(warp, op, left, &fetch))
            return;
        int bytes = texel_bytes(&fetch.texture);
        least = MIN(least, bytes);
        for (int corner = 0; corner < 1 << (fetch.blends * fetch.dimensions); corner++) {
            if (corner == accesses->count)
                lane_access_begin(accesses, bytes, false);
            accesses->items[corner].bytes = bytes;
            if (!add_corner(warp, &fetch, corner, &accesses->items[corner]))
                return;
        }
        write_results(&fetch);
    }
    /* An access with no lane is dropped, and the later ones move up. */
    int corners = accesses->count;
    accesses->count = 0;
    for (int corner = 0; corner < corners; corner++) {
        Access *access = &accesses->items[accesses->count++];
        if (access != &accesses->items[corner])
            *access = accesses->items[corner];
        access->bytes = least;
        lane_access_end(warp, accesses);
    }
}
