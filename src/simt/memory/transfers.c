#include "simt/memory/transfers.h"

#include "simt/semantics/reductions_inline.h"

static uint64_t atomic_update_lane(const Warp *warp, const Op *op, StateSpace space, uint8_t *bytes,
                                   int lane) {
    Modifiers modifiers = op->instruction->modifiers;
    /* The PTX ISA has atom.add.f32 flush subnormals in global memory, but not in shared memory. */
    modifiers.ftz = modifiers.type == F32 && space == SPACE_GLOBAL;
    int size = type_bytes(modifiers.type), count = MAX(modifiers.vector, 1);
    uint64_t olds[MAX_VECTOR] = {0}, changed = 0;
    for (int i = 0; i < count; i++, bytes += size) {
        LaneOperands values = {.a = olds[i] = load_bits(bytes, size),
                               .b = warp_read_lane(warp, op->sources[1 + i], lane),
                               .c = warp_read_lane(warp, op->sources[2], lane)};
        changed |= transfer_store_value(bytes, reduction_apply(modifiers, &values), size);
        olds[i] = modifiers.reports_swap ? olds[i] == values.b : olds[i];
    }
    for (int i = 0; i < op->instruction->results.count; i++)
        warp_write_lane(warp, op->results[i], lane, extend(modifiers.type, olds[i]));
    return changed;
}

static uint64_t move_lane(const Warp *warp, const Op *op, const Access *access, uint8_t *bytes,
                          int lane) {
    if (access->loads && access->stores)
        return atomic_update_lane(warp, op, access->space, bytes, lane);
    Type type = op->instruction->modifiers.type;
    uint64_t changed = 0;
    for (int i = 0, size = type_bytes(type); i * size < access->bytes; i++, bytes += size) {
        if (access->loads)
            warp_write_lane(warp, op->results[i], lane, extend(type, load_bits(bytes, size)));
        else
            changed |=
                transfer_store_value(bytes, warp_read_lane(warp, op->sources[i + 1], lane), size);
    }
    return changed;
}

uint64_t transfer_each_lane(const Warp *warp, const Op *op, const Access *access,
                            MemoryRegion region) {
    uint64_t changed = 0;
    EACH_BIT (lane, access->lanes) {
        uint64_t address = access->address[lane];
        if (!region_holds(&region, address, access->bytes))
            region = address_resolve(warp, access->space, address).region;
        if (access->stores && region.allocation)
            memory_will_write(warp->grid->memory, region.allocation, address);
        changed |= move_lane(warp, op, access, region_bytes(&region, address, lane), lane);
    }
    return changed;
}

VECTORIZED static uint32_t unchanged_words(const VectorRegister *values,
                                           const Footprint *footprint) {
    VectorRegister old;
    uint32_t lanes = 0;
    transfer_load_vreg(footprint->pattern, footprint_lowest_byte(footprint), 0, &old);
    for (int lane = 0; lane < VREG_LANES; lane++)
        lanes |= LANE_BIT[lane] & -(uint32_t)(old.lane[lane] == values->lane[lane]);
    return lanes;
}

Set transfer_silent_stores(const Warp *warp, const Op *op, const Access *access,
                           const Footprint *footprint) {
    MemoryRegion region = footprint->region;
    if (footprint->pattern && op->moves_vregs && access->bytes == 4 &&
        access->lanes <= UINT32_MAX && !region.stride)
        return access->lanes & unchanged_words(vreg_at(warp->files, op->sources[1].low), footprint);
    Set same = 0;
    int size = type_bytes(op->instruction->modifiers.type);
    EACH_BIT (lane, access->lanes) {
        if (!region_holds(&region, access->address[lane], access->bytes))
            region = address_resolve(warp, access->space, access->address[lane]).region;
        const uint8_t *bytes = region_bytes(&region, access->address[lane], lane);
        uint64_t differences = 0;
        for (int i = 0; i * size < access->bytes; i++, bytes += size)
            differences |= load_bits(bytes, size) ^ warp_read_lane(warp, op->sources[1 + i], lane);
        same |= differences & first_bits(8 * size) ? 0 : bit(lane);
    }
    return same;
}
