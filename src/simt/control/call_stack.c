/* A thread's call stack lies in its local memory, above the kernel's local variables. After a call
 * it holds
 *
 *     the caller's frame | the caller's live registers | a return link | the callee's frame
 *
 * and the arguments have been copied into the callee's frame. The return copies the results out and
 * restores the registers. None of this takes time: the model charges a call like a branch.
 *
 * Lanes that call different functions diverge, and reconverge after the call. A SIMT stack entry
 * counts the calls that it has made, so that lanes deep in a recursion do not stop at a
 * reconvergence point that belongs to an outer call. */
#include "simt/control/call_stack.h"

#include "simt/control/simt_stack.h"
#include "simt/memory/lane_access.h"

#include <inttypes.h>

typedef struct {
    uint32_t call; /* the pc of the call instruction */
    uint32_t caller_frame;
} ReturnLink;

typedef struct {
    const int *vregs;
    int count;
} SavedVregs;

/* Returns the vector registers that are live across the call at `pc`. */
static SavedVregs saved_at(const Grid *grid, int pc) {
    const IntLists *all = &grid->code.saved;
    return (SavedVregs){all->items + all->starts[pc], all->starts[pc + 1] - all->starts[pc]};
}

/* Returns the bytes from the caller's frame to the callee's. The distance is at least two
 * FRAME_UNITs, so that SimtEntry.calls can count all the frames that fit on a stack. */
static int64_t frame_distance(const Call *call, SavedVregs saved) {
    return MAX(call->caller_bytes, FRAME_ALIGNMENT) +
           round_up(saved.count * (int64_t)sizeof(uint32_t) + (int64_t)sizeof(ReturnLink),
                    FRAME_ALIGNMENT);
}

static uint32_t *lane_word(const Warp *warp, int vreg, int lane) {
    return &vreg_at(&warp->files[lane / VREG_LANES], (VregRef)vreg)->lane[lane % VREG_LANES];
}

CallFrames call_stack_caller(const Warp *warp, int lane, int64_t frame) {
    const Grid *grid = warp->grid;
    ReturnLink link = {UINT32_MAX, 0};
    if (frame >= (int64_t)sizeof link && frame <= grid->local_bytes)
        memcpy(&link, warp->local + lane * grid->local_bytes + frame - sizeof link, sizeof link);
    const Call *call = link.call < (uint32_t)grid->code.length
                           ? grid->code.ops[link.call].instruction->call
                           : NULL;
    bool is_intact =
        call && link.caller_frame + frame_distance(call, saved_at(grid, (int)link.call)) == frame &&
        frame + call->callee_bytes <= grid->local_bytes;
    return (CallFrames){
        .pc = is_intact ? (int)link.call : -1, .caller = link.caller_frame, .callee = frame};
}

CallFrames call_stack_frames(const Warp *warp, const LoweredOp *op, int lane) {
    int64_t frame = (uint32_t)warp_read_lane(warp, op->sources[0], lane);
    if (!(op->effects & CALLS))
        return call_stack_caller(warp, lane, frame);
    return (CallFrames){.pc = warp->top.pc,
                        .caller = frame,
                        .callee = frame + frame_distance(op->instruction->call,
                                                         saved_at(warp->grid, warp->top.pc))};
}

uint64_t call_stack_read_saved(const Warp *warp, int lane, CallFrames frames, VregPair storage) {
    const Grid *grid = warp->grid;
    SavedVregs saved = saved_at(grid, frames.pc);
    const uint8_t *words = warp->local + lane * grid->local_bytes + frames.caller +
                           grid->code.ops[frames.pc].instruction->call->caller_bytes;
    for (int i = 0; i < saved.count; i++)
        if (saved.vregs[i] == (int)storage.low)
            return load_bits(words + i * sizeof(uint32_t), vreg_is_wide(storage) ? 8 : 4);
    return warp_read_lane(warp, storage, lane);
}

/* Returns false after a stack overflow. Saving the registers counts as a change of memory, or a
 * loop whose counter is among them would seem to spin. */
static bool push_frame(Warp *warp, const LoweredOp *op, int lane, const Subroutine *callee) {
    const Grid *grid = warp->grid;
    const Call *call = op->instruction->call;
    SavedVregs saved = saved_at(grid, warp->top.pc);
    CallFrames frames = call_stack_frames(warp, op, lane);
    int64_t old = frames.caller, frame = frames.callee,
            bytes = MAX(callee->frame_bytes, call->callee_bytes);
    if (frame + bytes >= grid->local_bytes) {
        warp_fault(warp, FAULT_STACK, lane,
                   "this call of %s overflows the thread's stack of %s; see stack_bytes",
                   demangle_plain(callee->name).text, phrase_bytes(grid->launch->stack_bytes).text);
        return false;
    }
    uint8_t *local = warp->local + lane * grid->local_bytes;
    for (int i = 0; i < saved.count; i++)
        lane_access_write(warp, local + old + call->caller_bytes + i * sizeof(uint32_t),
                          lane_word(warp, saved.vregs[i], lane), sizeof(uint32_t));
    lane_access_write(warp, local + frame - sizeof(ReturnLink),
                      &(ReturnLink){warp->top.pc, (uint32_t)old}, sizeof(ReturnLink));
    memset(local + frame, 0, bytes);
    for (const PassedValue *at = call->passed.items;
         at && at < call->passed.items + call->arguments; at++)
        memcpy(local + frame + at->in_callee, local + old + at->in_caller, at->bytes);
    warp_write_lane(warp, op->sources[0], lane, frame);
    return true;
}

static const Subroutine *callee_at(const Warp *warp, int lane, uint64_t address) {
    EACH (const Subroutine, subroutine, warp->grid->launch->kernel->subroutines)
        if (subroutine->address == address)
            return subroutine;
    warp_fault(warp, FAULT_ADDRESS, lane,
               "it calls address 0x%" PRIx64 ", where no function with these parameters is; a "
               "pointer to a function, or an object with virtual ones, must be made on the device",
               address);
    return NULL;
}

static void call(Warp *warp, const LoweredOp *op, Bitmask enabled) {
    SimtEntry parent = warp->top;
    struct {
        int first;
        Bitmask lanes;
    } targets[MAX_LANES];
    int count = 0;
    for (Bitmask left = enabled; left; left &= ~targets[count++].lanes) {
        uint64_t address = warp_read_lane(warp, op->sources[1], lowest_bit(left));
        const Subroutine *callee = callee_at(warp, lowest_bit(left), address);
        if (!callee)
            return;
        targets[count].first = callee->first;
        targets[count].lanes = 0;
        EACH_BIT (lane, left) {
            if (warp_read_lane(warp, op->sources[1], lane) != address)
                continue;
            if (!push_frame(warp, op, lane, callee))
                return;
            targets[count].lanes |= bit(lane);
        }
    }
    if (count == 0) {
        warp->top.pc++;
    } else if (targets[0].lanes == parent.lanes) {
        warp->top.pc = targets[0].first;
        warp->top.calls++;
    } else {
        warp->grid->state.divergent_branches++;
        simt_stack_split(warp, parent.pc + 1);
        while (count-- > 0)
            simt_stack_push(warp, targets[count].first, 1, targets[count].lanes);
    }
}

/* Returns the pc of the call, or -1 if a stray store has damaged the return link. */
static int pop_frame(Warp *warp, const LoweredOp *op, int lane) {
    const Grid *grid = warp->grid;
    uint8_t *local = warp->local + lane * grid->local_bytes;
    CallFrames frames = call_stack_frames(warp, op, lane);
    if (frames.pc < 0)
        return -1;
    const Call *call = grid->code.ops[frames.pc].instruction->call;
    SavedVregs saved = saved_at(grid, frames.pc);
    uint8_t *old = local + frames.caller;
    for (int i = call->arguments; i < call->passed.count; i++) {
        PassedValue result = call->passed.items[i];
        memcpy(old + result.in_caller, local + frames.callee + result.in_callee, result.bytes);
    }
    for (int i = 0; i < saved.count; i++)
        memcpy(lane_word(warp, saved.vregs[i], lane),
               old + call->caller_bytes + i * sizeof(uint32_t), sizeof(uint32_t));
    warp_write_lane(warp, op->sources[0], lane, frames.caller);
    return frames.pc;
}

static void return_to_caller(Warp *warp, const LoweredOp *op) {
    int first = -1;
    EACH_BIT (lane, warp->top.lanes) {
        int call = pop_frame(warp, op, lane);
        if (call < 0 || (first >= 0 && call != first)) {
            warp_fault(warp, FAULT_STACK, lane,
                       "it cannot return, as a store past a local array has damaged its stack");
            return;
        }
        first = call;
    }
    warp->top.pc = first + 1;
    warp->top.calls -= warp->top.calls > 0;
}

void call_stack_execute(Warp *warp, const LoweredOp *op, Bitmask enabled) {
    if (op->effects & CALLS)
        call(warp, op, enabled);
    else
        return_to_caller(warp, op);
    simt_stack_update(warp);
}
