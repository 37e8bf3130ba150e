#include "sim/addresses.h"

#include <inttypes.h>

typedef struct {
    Space space;
    int64_t address;
    int64_t end; /* of the array or memory that it lies in, or 0 if it lies in none */
} Target;

static int64_t element_index(const Op *op, uint64_t operand) {
    return (int32_t)operand + op->instruction->offset;
}

INLINE Target locate(const Sim *sim, const Op *op, uint64_t operand) {
    const Instruction *instruction = op->instruction;
    if (instruction->array >= 0) {
        const Array *array = &sim->launch->layout.arrays.items[instruction->array];
        int64_t index = element_index(op, operand);
        return (Target){array->space, array->address + index * type_bytes(array->type),
                        index < 0 ? 0 : array->address + array_bytes(array)};
    }
    Space space = instruction->form.space;
    uint64_t address = operand + (uint64_t)instruction->offset;
    if (space == SPACE_GENERIC || space == SPACE_PARAM)
        space = address >> 32 == WINDOW_SHARED  ? SPACE_SHARED
                : address >> 32 == WINDOW_LOCAL ? SPACE_LOCAL
                                                : SPACE_GLOBAL;
    if (window_of(space))
        return (Target){space, (uint32_t)address,
                        space == SPACE_SHARED ? sim->shared_bytes : sim->local_bytes};
    uint64_t from_base = address - GLOBAL_BASE;
    return (Target){SPACE_GLOBAL, (int64_t)address,
                    from_base < (uint64_t)sim->launch->layout.global_bytes
                        ? sim->array_ends[from_base / PAGE_BYTES]
                        : 0};
}

INLINE bool is_inside(Target target, int bytes) {
    return target.end > 0 && target.address + bytes <= target.end;
}

static Phrase describe_stray(const Sim *sim, const Op *op, uint64_t operand, Target target) {
    const Layout *layout = &sim->launch->layout;
    if (op->instruction->array >= 0) {
        const Array *array = &layout->arrays.items[op->instruction->array];
        return phrase("%s[%" PRId64 "] is outside the array, which has %s", array->name,
                      element_index(op, operand), counted(array->length, "element").text);
    }
    Phrase text = phrase("address 0x%" PRIx64 " is outside every array", target.address);
    if (target.space != SPACE_GLOBAL)
        text = phrase("byte %" PRId32 " is outside the %s of %s memory", (int32_t)target.address,
                      target.space == SPACE_SHARED
                          ? phrase("block's %s", counted(target.end, "byte").text).text
                          : phrase("thread's %s", counted(target.end, "byte").text).text,
                      target.space == SPACE_SHARED ? "shared" : "local");
    int64_t address = target.space == SPACE_GLOBAL ? CLAMP(target.address, -NEVER, NEVER)
                                                   : (int32_t)target.address;
    const Array *nearest = layout_nearest(layout, target.space, address);
    if (!nearest)
        return text;
    int64_t distance = address - nearest->address, size = type_bytes(nearest->type);
    phrase_add(&text, "; the nearest array is %s, with %s, and this would be %s[%" PRId64 "]",
               plain_name(nearest->declared).text, counted(nearest->length, "element").text,
               plain_name(nearest->declared).text,
               (distance - (distance < 0 ? size - 1 : 0)) / size);
    return text;
}

static bool find_lane_by_lane(const Seat *seat, const Op *op, Set lanes, Access *access) {
    access->lanes = 0;
    access->lowest = UINT32_MAX;
    access->highest = 0;
    access->consecutive = false;
    EACH_BIT (lane, lanes) {
        uint64_t operand = lane_value(seat, op->reads[0], lane);
        Target target = locate(seat->sim, op, operand);
        bool inside = is_inside(target, access->bytes);
        if (!inside || target.address % access->bytes) {
            Phrase why =
                inside ? phrase("address 0x%" PRIx64 " is misaligned: it is not a multiple of %d",
                                target.address, access->bytes)
                       : describe_stray(seat->sim, op, operand, target);
            stop_run(seat, OUTCOME_FAULT, lane, seat->warp->path.pc, "%s", why.text);
            access->lanes = 0;
            return false;
        }
        if (access->lanes && target.space != access->space)
            continue;
        access->space = target.space;
        access->lanes |= bit(lane);
        access->address[lane] = (uint32_t)target.address;
        access->lowest = MIN(access->lowest, access->address[lane]);
        access->highest = MAX(access->highest, access->address[lane]);
    }
    EACH_BIT (lane, ~access->lanes)
        access->address[lane] = access->lowest;
    return true;
}

/* Nearly always all lanes fall in one array, and checking the two extremes is enough. */
VECTORIZED static bool find_all_at_once(const Seat *seat, const Op *op, Set lanes, Access *access) {
    const Sim *sim = seat->sim;
    int array = op->instruction->array;
    uint64_t first = lane_value(seat, op->reads[0], lowest_bit(lanes));
    Target target = locate(sim, op, first);
    int shift =
        array < 0 ? 0 : lowest_bit(type_bytes(sim->launch->layout.arrays.items[array].type));
    uint32_t bytes = (uint32_t)access->bytes, low = (uint32_t)first, high = (uint32_t)(first >> 32);
    uint32_t least = UINT32_MAX, most = 0, other_high = 0, all_bits = 0, gaps = 0;
    for (int half = 0; half < sim->halves; half++) {
        Frame frame = frame_of(seat, half);
        const Row *lows = row_at(&frame, op->reads[0].low),
                  *highs = row_at(&frame, op->reads[0].high);
        uint32_t members = half_of(lanes, half), start = (uint32_t)target.address,
                 expected = start + half * ROW_LANES * bytes;
        uint32_t *restrict addresses = access->address + (size_t)half * ROW_LANES;
        for (int lane = 0; lane < ROW_LANES; lane++) {
            uint32_t value = choose_lane(members, lane, lows->lane[lane], low);
            uint32_t address = start + ((value - low) << shift);
            other_high |= choose_lane(members, lane, highs->lane[lane], high) ^ high;
            least = MIN(least, value);
            most = MAX(most, value);
            all_bits |= address;
            gaps |= address ^ (expected + lane * bytes);
            addresses[lane] = address;
        }
    }
    Target lowest = locate(sim, op, first - low + least),
           highest = locate(sim, op, first - low + most);
    access->space = target.space;
    access->lanes = lanes;
    access->lowest = (uint32_t)lowest.address;
    access->highest = (uint32_t)highest.address;
    access->consecutive = gaps == 0;
    return !other_high && !(all_bits & (bytes - 1)) && lowest.space == highest.space &&
           lowest.end == highest.end && is_inside(highest, access->bytes) &&
           highest.address - lowest.address == (int64_t)(most - least) << shift;
}

bool find_addresses(const Seat *seat, const Op *op, Set lanes, Access *access) {
    const Form *form = &op->instruction->form;
    access->bytes = type_bytes(form->type) * MAX(form->vector, 1);
    return find_all_at_once(seat, op, lanes, access) || find_lane_by_lane(seat, op, lanes, access);
}
