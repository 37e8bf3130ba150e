#include "sim/access.h"

#include "sim/addresses.h"
#include "sim/loops.h"
#include "sim/meanings.h"
#include "sim/memory.h"

/* Where the lanes' bytes are: lane l's lie at `bytes` + its address - `origin` + l × `stride`. */
typedef struct {
    uint8_t *bytes;
    uint32_t origin;
    int64_t stride;
} Region;

INLINE Region region_of(const Seat *seat, Space space) {
    const Sim *sim = seat->sim;
    if (space == SPACE_SHARED)
        return (Region){shared_of(seat), 0, 0};
    if (space == SPACE_GLOBAL)
        return (Region){sim->global, GLOBAL_BASE, 0};
    return (Region){sim->local + warp_id(seat) * sim->machine.warp_size * sim->local_bytes, 0,
                    sim->local_bytes};
}

INLINE uint8_t *lane_bytes(Region region, const Access *access, int lane) {
    return region.bytes + (access->address[lane] - region.origin) + lane * region.stride;
}

/* Words and double words, in any memory but local, move a whole row at a time. */
INLINE bool moves_by_rows(const Op *op, const Access *access, Storage storage) {
    int size = type_bytes(op->instruction->form.type);
    return access->space != SPACE_LOCAL && size >= 4 &&
           (size == 8 || op->instruction->opcode == OP_st || !is_wide(storage));
}

INLINE void gather(uint32_t *restrict to, const uint8_t *restrict bytes,
                   const uint32_t *restrict addresses, uint32_t origin) {
#pragma GCC unroll 32
    for (int lane = 0; lane < ROW_LANES; lane++)
        memcpy(&to[lane], bytes + (addresses[lane] - origin), sizeof *to);
}

INLINE void load_row(const Access *access, Region region, int offset, int half, Row *to) {
    const uint32_t *addresses = access->address + (size_t)half * ROW_LANES;
    uint32_t lanes = half_of(access->lanes, half);
    Row partial;
    Row *row = lanes == UINT32_MAX ? to : &partial;
    if (access->consecutive && access->bytes == 4)
        memcpy(row->lane, region.bytes + (*addresses - region.origin), sizeof row->lane);
    else if (region.origin == 0)
        gather(row->lane, region.bytes + offset, addresses, 0);
    else
        gather(row->lane, region.bytes + offset, addresses, region.origin);
    if (row != to)
        write_row(to, row, lanes);
}

INLINE void load(const Seat *seat, const Op *op, const Access *access, Region region) {
    Type type = op->instruction->form.type;
    for (int i = 0, size = type_bytes(type); i < op->instruction->result_count; i++) {
        Storage storage = op->results[i];
        if (!moves_by_rows(op, access, storage)) {
            EACH_BIT (lane, access->lanes)
                set_lane_value(
                    seat, storage, lane,
                    extend(type,
                           load_bits(lane_bytes(region, access, lane) + (size_t)i * size, size)));
            continue;
        }
        for (int half = 0; half < seat->sim->halves; half++) {
            const Frame *frame = &seat->warp->frames[half];
            load_row(access, region, i * size, half, row_at(frame, storage.low));
            if (is_wide(storage))
                load_row(access, region, i * size + 4, half, row_at(frame, storage.high));
        }
    }
}

/* The stores return the bits that they changed. */
INLINE uint64_t replace(uint8_t *bytes, uint64_t value, int size) {
    uint64_t changed = (load_bits(bytes, size) ^ value) & first_bits(8 * size);
    store_bits(bytes, value, size);
    return changed;
}

INLINE uint64_t store_row(const Access *access, Region region, int offset, int half,
                          const Row *restrict from) {
    uint32_t changed = 0;
    if (access->consecutive && access->bytes == 4) {
        uint8_t *restrict bytes = lane_bytes(region, access, half * ROW_LANES);
        for (size_t lane = 0; lane < ROW_LANES; lane++) {
            uint32_t old = 0;
            memcpy(&old, bytes + 4 * lane, sizeof old);
            changed |= old ^ from->lane[lane];
        }
        memcpy(bytes, from->lane, sizeof from->lane);
        return changed;
    }
    EACH_BIT (lane, half_of(access->lanes, half))
        changed |= replace(lane_bytes(region, access, half * ROW_LANES + lane) + offset,
                           from->lane[lane], 4);
    return changed;
}

INLINE uint64_t store(const Seat *seat, const Op *op, const Access *access, Region region) {
    uint64_t changed = 0;
    for (int i = 0, size = type_bytes(op->instruction->form.type);
         i + 1 < op->instruction->source_count; i++) {
        Storage storage = op->reads[i + 1];
        if (!moves_by_rows(op, access, storage)) {
            EACH_BIT (lane, access->lanes)
                changed |= replace(lane_bytes(region, access, lane) + (size_t)i * size,
                                   lane_value(seat, storage, lane), size);
            continue;
        }
        for (int half = 0; half < seat->sim->halves; half++) {
            const Frame *frame = &seat->warp->frames[half];
            changed |= store_row(access, region, i * size, half, row_at(frame, storage.low));
            if (size == 8)
                changed |=
                    store_row(access, region, i * size + 4, half, row_at(frame, storage.high));
        }
    }
    return changed;
}

static uint64_t update(const Seat *seat, const Op *op, const Access *access, Region region) {
    Form form = op->instruction->form;
    /* The ISA has atom.add.f32 flush subnormals in global memory, but not in shared. */
    form.ftz = form.type == F32 && access->space == SPACE_GLOBAL;
    int size = type_bytes(form.type);
    uint64_t changed = 0;
    EACH_BIT (lane, access->lanes) {
        uint8_t *bytes = lane_bytes(region, access, lane);
        uint64_t old = load_bits(bytes, size);
        Lane values = {.a = old,
                       .b = lane_value(seat, op->reads[1], lane),
                       .c = lane_value(seat, op->reads[2], lane)};
        changed |= replace(bytes, reduce(form, &values), size);
        if (op->write_count)
            set_lane_value(seat, op->results[0], lane, extend(form.type, old));
    }
    return changed;
}

VECTORIZED static void transfer(const Seat *seat, const Op *op, const Access *access) {
    const Instruction *instruction = op->instruction;
    Region region = region_of(seat, access->space);
    uint64_t changed = 0;
    if (instruction->opcode == OP_ld)
        load(seat, op, access, region);
    else
        changed = instruction->opcode == OP_st ? store(seat, op, access, region)
                                               : update(seat, op, access, region);
    seat->sim->gpu->changes += changed != 0;
    if (changed && access->space == SPACE_GLOBAL) {
        bool one_page = access->lowest / PAGE_BYTES == access->highest / PAGE_BYTES;
        EACH_BIT (lane, one_page ? bit(0) : access->lanes)
            seat->sim->written_pages[(access->address[lane] - GLOBAL_BASE) / PAGE_BYTES] = true;
    }
    bool polls = instruction->opcode == OP_atom ||
                 (instruction->opcode == OP_ld && instruction->form.is_volatile);
    if (polls && !changed && seat->warp->depth)
        EACH_BIT (lane, access->lanes)
            note_poll(seat, access->address[lane], lane_value(seat, op->results[0], lane));
}

VECTORIZED static Cost access_spaces(const Seat *seat, const Op *op, Set lanes, int64_t hold,
                                     Access *access) {
    Cost cost = {seat->now + hold, 0, true};
    /* Generic addresses can send the lanes of one instruction to different memories. */
    for (; lanes && find_addresses(seat, op, lanes, access); lanes &= ~access->lanes) {
        /* Timing comes first, so that the host fetches the values meanwhile. */
        Region region = region_of(seat, access->space);
        __builtin_prefetch(region.bytes + (access->lowest - region.origin));
        __builtin_prefetch(region.bytes + (access->highest - region.origin));

        if (op->op_class != CLASS_INT && access->space == SPACE_SHARED)
            time_shared(seat, access, hold);
        else if (op->op_class != CLASS_INT)
            time_global(seat, op->instruction, access, hold);
        if (op->loads_word && access->lanes <= UINT32_MAX && access->space != SPACE_LOCAL)
            load_row(access, region, 0, 0, row_at(seat->warp->frames, op->results[0].low));
        else
            transfer(seat, op, access);
        if (op->op_class == CLASS_INT)
            continue;
        cost.passes += access->passes;
        cost.ready = MAX(cost.ready, access->ready);
        cost.only_shared &= access->space == SPACE_SHARED;
    }
    if (op->op_class == CLASS_INT)
        access->lanes = 0;
    cost.passes = MAX(cost.passes, 1);
    return cost;
}

Cost access_memory(const Seat *seat, const Op *op, Set lanes, int64_t hold, Access *access) {
    return access_spaces(seat, op, lanes, hold, access);
}
