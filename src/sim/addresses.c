#include "sim/addresses.h"

#include <inttypes.h>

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
    int64_t address = target.space == SPACE_GLOBAL ? target.address : (int32_t)target.address;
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

bool find_lane_by_lane(const Seat *seat, const Op *op, Set lanes, Access *access) {
    access->lanes = 0;
    access->lowest = UINT32_MAX;
    access->highest = 0;
    access->consecutive = false;
    EACH_BIT (lane, lanes) {
        uint64_t operand = lane_value(seat, op->reads[0], lane);
        Target target = locate(seat->sim, op, operand);
        bool inside =
            target.address >= target.begin && target.address + access->bytes <= target.end;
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
