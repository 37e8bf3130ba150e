#include "simt/memory/transfers.h"

#include "simt/semantics/meanings.h"

static uint64_t update_lane(const Warp *warp, const Op *op, Space space, uint8_t *bytes, int lane) {
    Form form = op->instruction->form;
    /* The ISA has atom.add.f32 flush subnormals in global memory, but not in shared. */
    form.ftz = form.type == F32 && space == SPACE_GLOBAL;
    int size = type_bytes(form.type), count = MAX(form.vector, 1);
    uint64_t olds[MAX_VECTOR] = {0}, changed = 0;
    for (int i = 0; i < count; i++, bytes += size) {
        Lane values = {.a = olds[i] = load_bits(bytes, size),
                       .b = lane_value(warp, op->sources[1 + i], lane),
                       .c = lane_value(warp, op->sources[2], lane)};
        changed |= replace(bytes, reduce(form, &values), size);
        olds[i] = form.reports_swap ? olds[i] == values.b : olds[i];
    }
    for (int i = 0; i < op->instruction->results.count; i++)
        set_lane_value(warp, op->results[i], lane, extend(form.type, olds[i]));
    return changed;
}

static uint64_t move_lane(const Warp *warp, const Op *op, const Access *access, uint8_t *bytes,
                          int lane) {
    if (access->loads && access->stores)
        return update_lane(warp, op, access->space, bytes, lane);
    Type type = op->instruction->form.type;
    uint64_t changed = 0;
    for (int i = 0, size = type_bytes(type); i * size < access->bytes; i++, bytes += size) {
        if (access->loads)
            set_lane_value(warp, op->results[i], lane, extend(type, load_bits(bytes, size)));
        else
            changed |= replace(bytes, lane_value(warp, op->sources[i + 1], lane), size);
    }
    return changed;
}

uint64_t move_lanes(const Warp *warp, const Op *op, const Access *access, Region region) {
    uint64_t changed = 0;
    EACH_BIT (lane, access->lanes) {
        uint64_t address = access->address[lane];
        if (!region_holds(&region, address, access->bytes))
            region = locate_address(warp, access->space, address).region;
        if (access->stores && region.allocation)
            memory_will_write(warp->grid->memory, region.allocation, address);
        changed |= move_lane(warp, op, access, region_bytes(&region, address, lane), lane);
    }
    return changed;
}

VECTORIZED static uint32_t unchanged_words(const Row *values, const Footprint *footprint) {
    Row old;
    uint32_t lanes = 0;
    load_row(footprint->pattern, lowest_byte(footprint), 0, &old);
    for (int lane = 0; lane < ROW_LANES; lane++)
        lanes |= LANE_BIT[lane] & -(uint32_t)(old.lane[lane] == values->lane[lane]);
    return lanes;
}

Set find_unchanged(const Warp *warp, const Op *op, const Access *access,
                   const Footprint *footprint) {
    Region region = footprint->region;
    if (footprint->pattern && op->moves_rows && access->bytes == 4 && access->lanes <= UINT32_MAX &&
        !region.stride)
        return access->lanes & unchanged_words(row_at(warp->frames, op->sources[1].low), footprint);
    Set same = 0;
    int size = type_bytes(op->instruction->form.type);
    EACH_BIT (lane, access->lanes) {
        if (!region_holds(&region, access->address[lane], access->bytes))
            region = locate_address(warp, access->space, access->address[lane]).region;
        const uint8_t *bytes = region_bytes(&region, access->address[lane], lane);
        uint64_t differences = 0;
        for (int i = 0; i * size < access->bytes; i++, bytes += size)
            differences |= load_bits(bytes, size) ^ lane_value(warp, op->sources[1 + i], lane);
        same |= differences & first_bits(8 * size) ? 0 : bit(lane);
    }
    return same;
}
