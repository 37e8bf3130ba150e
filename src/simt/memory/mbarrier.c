#include "simt/memory/mbarrier.h"

#include "simt/control/spin_detection.h"
#include "simt/memory/lane_access.h"

#include <inttypes.h>

/* The PTX ISA leaves the 64 bits of an mbarrier open. This is Hopper's layout, because its SASS
 * builds an mbarrier and reads the phase with ordinary instructions. Both counts are negated, and
 * so count up to zero. The token that an arrival returns is a copy of the mbarrier from before the
 * arrival. */
typedef struct {
    /* Warploom adds this bit, to tell an mbarrier whose threads have all dropped out from one that
     * was never initialized. */
    uint64_t is_used : 1;
    uint64_t minus_expected : 20;
    /* The bytes still to come. The count is below 0 if a copy ends before its bytes are
     * expected. */
    uint64_t transactions : 21;
    uint64_t unused : 1;
    uint64_t minus_pending : 20;
    uint64_t phase : 1;
} Mbarrier;

enum { MAX_ARRIVALS = (1 << 20) - 1 };

typedef union {
    Mbarrier fields;
    uint64_t bits;
} MbarrierBits;

static uint32_t pending_count(Mbarrier barrier) {
    return -(uint32_t)barrier.minus_pending & MAX_ARRIVALS;
}

/* Counts `arrivals` arrivals and expects `bytes` more bytes. The phase ends when no arrival and no
 * byte is pending. */
INLINE void update(const Warp *warp, int lane, Mbarrier *barrier, uint32_t arrivals,
                   uint32_t bytes) {
    if (arrivals > pending_count(*barrier))
        warp_fault(warp, FAULT_INSTRUCTION, lane,
                   "it counts %s at an mbarrier that awaits only %" PRIu32 " more",
                   phrase_count(arrivals, "arrival").text, pending_count(*barrier));
    barrier->is_used = true;
    barrier->minus_pending += arrivals;
    barrier->transactions += bytes;
    if (barrier->minus_pending == 0 && barrier->transactions == 0) {
        barrier->minus_pending = barrier->minus_expected;
        barrier->phase ^= 1;
    }
}

/* Applies one lane's instruction to the mbarrier, and returns the instruction's result. */
INLINE uint64_t apply(Warp *warp, const LoweredOp *op, int lane, MbarrierBits *object) {
    const Instruction *instruction = op->instruction;
    Mbarrier *barrier = &object->fields;
    uint64_t before = object->bits, operand = warp_read_lane(warp, op->sources[1], lane);
    uint32_t count = instruction->sources.count > 1 ? (uint32_t)operand : 1;
    if (instruction->opcode != OP_mbarrier_init && !barrier->minus_expected && !barrier->is_used)
        warp_fault(warp, FAULT_INSTRUCTION, lane, "no mbarrier.init has set up this mbarrier");
    switch (instruction->opcode) {
    case OP_mbarrier_init:
        if (count < 1 || count > MAX_ARRIVALS)
            warp_fault(warp, FAULT_INSTRUCTION, lane, "an mbarrier counts from 1 to %s",
                       phrase_count(MAX_ARRIVALS, "arrival").text);
        *barrier = (Mbarrier){.minus_expected = -count, .minus_pending = -count};
        return 0;
    case OP_mbarrier_inval: return object->bits = 0;
    case OP_mbarrier_test__wait:
    case OP_mbarrier_try__wait:
        return instruction->modifiers.by_parity
                   ? (barrier->phase ^ operand) & 1
                   : barrier->phase != (MbarrierBits){.bits = operand}.fields.phase;
    case OP_cp_async_mbarrier_arrive:
        /* Without .noinc, the instruction adds a pending arrival and is itself that arrival, so
         * nothing changes. */
        if (instruction->modifiers.noinc)
            update(warp, lane, barrier, 1, 0);
        return 0;
    case OP_mbarrier_expect__tx: update(warp, lane, barrier, 0, count); return 0;
    case OP_mbarrier_complete__tx: update(warp, lane, barrier, 0, -count); return 0;
    case OP_cp_async_bulk:
        update(warp, lane, barrier, 0,
               -(uint32_t)warp_read_lane(warp, op->sources[COPY_SIZE], lane));
        return 0;
    default: {
        uint32_t arrivals = instruction->modifiers.expects_bytes ? 1 : count;
        barrier->minus_expected += instruction->opcode == OP_mbarrier_arrive__drop ? arrivals : 0;
        update(warp, lane, barrier, arrivals, instruction->modifiers.expects_bytes ? count : 0);
        return before;
    }
    }
}

static uint64_t mbarrier_address(const Warp *warp, const LoweredOp *op, int lane) {
    const Instruction *instruction = op->instruction;
    if (instruction->opcode == OP_cp_async_bulk)
        return warp_read_lane(warp, op->sources[COPY_MBARRIER], lane);
    uint64_t address = warp_read_lane(warp, op->sources[0], lane) + instruction->offset;
    return instruction->indexed_symbol < 0
               ? address
               : warp->grid->launch->addresses[instruction->indexed_symbol] +
                     (int32_t)address * sizeof(Mbarrier);
}

OP_HANDLER(mbarrier_execute) {
    const Instruction *instruction = op->instruction;
    Access *access = lane_access_begin(accesses, sizeof(Mbarrier), op->effects & STORES);
    EACH_BIT (lane, enabled) {
        uint64_t address = mbarrier_address(warp, op, lane);
        uint8_t *bytes = lane_access_add(warp, access, lane, instruction->modifiers.space, address,
                                         sizeof(Mbarrier));
        if (bytes && access->space != SPACE_SHARED)
            warp_fault(warp, FAULT_ADDRESS, lane, "an mbarrier lies in shared memory");
        if (!bytes || warp->grid->state.outcome)
            return;
        MbarrierBits object = {.bits = load_bits(bytes, sizeof object)};
        uint64_t result = apply(warp, op, lane, &object);
        lane_access_write(warp, bytes, &object, sizeof object);
        if (instruction->results.count)
            warp_write_lane(warp, op->results[0], lane, result);
        if (access->loads && warp->depth)
            spin_note_poll(warp, address, object.bits);
    }
    lane_access_end(warp, accesses);
}

OP_HANDLER(mbarrier_read_pending_count) {
    EACH_BIT (lane, enabled)
        warp_write_lane(
            warp, op->results[0], lane,
            pending_count(
                (MbarrierBits){.bits = warp_read_lane(warp, op->sources[0], lane)}.fields));
}
