/* Barriers and .sync instructions that not all come to who should.
 *
 * A thread may return before a barrier, and may do work of its own first. What it may not do is go
 * round the barrier and on with the code after it. So a thread that was missing is a finding only
 * in two cases: it stores on a line that follows the barrier and cannot lead back to it; or it has
 * taken the other side of a branch around the barrier, whose sides meet again with work to do. */
#include "hazards/checker.h"
#include "simt/control/exchange.h"

void check_members(Checker *checker, Set enabled) {
    EACH_BIT (lane, enabled) {
        Set members = member_lanes(checker->warp, checker->op, lane);
        Finding *finding =
            has_bit(members, lane) ? NULL : add_finding(checker, HAZARD_BARRIER, checker->pc, -1);
        if (finding)
            describe(checker, finding,
                     "%s runs %s on %s with the mask 0x%x, which leaves out its own lane, %d. Name "
                     "every lane that runs it.",
                     thread_words(checker, thread_at(checker, lane)).text,
                     opcode_text(checker->op->instruction).text,
                     line_words(checker, checker->pc).text, half_of(members, lane / ROW_LANES),
                     lane);
    }
}

static bool *reached_from(Arena *arena, const Kernel *kernel, int start, const Lists *backwards) {
    bool *reached = NEW(arena, bool, kernel->code.count + 1);
    int *stack = NEW(arena, int, kernel->code.count + 2), depth = 0, ahead[2];
    for (stack[depth++] = start; depth > 0;) {
        int pc = stack[--depth];
        const int *next = backwards ? backwards->items + backwards->starts[pc] : ahead;
        int count = backwards                 ? backwards->starts[pc + 1] - backwards->starts[pc]
                    : pc < kernel->code.count ? successors(kernel, pc, ahead)
                                              : 0;
        for (int i = 0; i < count; i++) {
            stack[depth] = next[i];
            depth += !reached[next[i]];
            reached[next[i]] = true;
        }
    }
    return reached;
}

/* It goes by lines, since a compiler may give the threads that skip a copy of the code. */
static bool lies_after(Checker *checker, int barrier, int pc) {
    const Kernel *kernel = checker->kernel;
    if (!checker->lies_after[barrier]) {
        Arena *scratch = arena_scratch(checker->arena);
        Lists backwards = predecessors(scratch, kernel);
        const bool *after = reached_from(scratch, kernel, barrier, NULL),
                   *before = reached_from(scratch, kernel, barrier, &backwards);
        bool *line_follows = NEW(scratch, bool, kernel->origins.count),
             *lies = NEW(checker->arena, bool, kernel->code.count);
        for (int at = 0; at < kernel->code.count; at++) {
            const Instruction *instruction = &kernel->code.items[at];
            if (instruction->origin >= 0 && (instruction->effects & STORES) && after[at] &&
                !before[at])
                line_follows[instruction->origin] = true;
        }
        for (int at = 0; at < kernel->code.count; at++)
            lies[at] = !before[at] && (after[at] || (kernel->code.items[at].origin >= 0 &&
                                                     line_follows[kernel->code.items[at].origin]));
        checker->lies_after[barrier] = lies;
        arena_free(scratch);
    }
    return checker->lies_after[barrier][pc];
}

static void report_skipper(Checker *checker, const WarpWatch *watch, int lane, int barrier,
                           Phrase how) {
    Thread thread = (Thread)checker->block->index << SCOPE_BLOCK |
                    (Thread)(watch - checker->block->warps) << SCOPE_WARP | (Thread)lane;
    Finding *finding = add_finding(checker, HAZARD_BARRIER, barrier, -1);
    if (finding)
        describe(checker, finding,
                 "%s skips the barrier on %s%s. Move the barrier out of the branch or the loop, so "
                 "that every thread reaches it.",
                 thread_words(checker, thread).text, line_words(checker, barrier).text, how.text);
}

static bool check_skipper(Checker *checker, WarpWatch *watch, int lane) {
    int barrier = watch->skipped[lane] - 1, store = watch->last_store[lane] - 1;
    if (store < 0 || !lies_after(checker, barrier, store))
        return false;
    watch->last_store[lane] = 0;
    report_skipper(checker, watch, lane, barrier,
                   phrase(", and goes on working on %s", line_words(checker, store).text));
    return true;
}

void check_skippers(Checker *checker, Set lanes) {
    int *last_store = checker->watch->last_store, pc = checker->pc;
    for (int lane = 0; lanes == UINT32_MAX && lane < ROW_LANES; lane++)
        last_store[lane] = pc + 1;
    EACH_BIT (lane, lanes == UINT32_MAX ? 0 : lanes)
        last_store[lane] = pc + 1;
    EACH_BIT (lane, lanes & checker->watch->skipping)
        check_skipper(checker, checker->watch, lane);
}

/* An instruction's entry in `branch_numbers` is one of these, or its number plus FIRST_BRANCH. */
enum { UNEXAMINED, AROUND_NO_BARRIER, FIRST_BRANCH };

static bool is_around(Checker *checker, int branch, int barrier) {
    return is_branch(&checker->kernel->code.items[branch])
               ? paths_enclose_barrier(&checker->search, branch, barrier)
               : barrier < 0 || barrier == branch;
}

void meetings_note_branch(Checker *checker) {
    const Instruction *branch = checker->op->instruction;
    int pc = checker->pc, *number = &checker->branch_numbers[pc];
    if (*number == UNEXAMINED) {
        bool counts = !paths_lead_straight_out(checker->kernel,
                                               is_branch(branch) ? branch->rejoin : pc + 1) &&
                      is_around(checker, pc, -1);
        *number = counts ? FIRST_BRANCH + checker->barrier_branches.count : AROUND_NO_BARRIER;
        if (counts)
            *APPEND(checker->arena, checker->barrier_branches) = pc;
    }
    if (*number == AROUND_NO_BARRIER)
        return;
    WarpWatch *watch = checker->watch;
    while (watch->branch_counts.count <= *number - FIRST_BRANCH)
        *APPEND(checker->arena, watch->branch_counts) = (LaneCounts){{0}};
    uint32_t *counts = watch->branch_counts.items[*number - FIRST_BRANCH].lanes;
    Set lanes = checker->warp->path.lanes, taken = enabled_lanes(checker->warp, checker->op, lanes);
    EACH_BIT (lane, lanes)
        counts[lane] = (counts[lane] | 1) + 1 + has_bit(taken, lane);
}

/* A thread that has run a branch as often as one that waits at the barrier, and has gone the other
 * way or run it again since, has gone round the barrier. */
static void check_branches(Checker *checker, const WarpWatch *watch, int lane) {
    const BlockWatch *block = checker->block;
    const WarpWatch *waiting =
        &block->warps[(block->first_to_meet & first_bits(SCOPE_BLOCK)) >> SCOPE_WARP];
    int waiting_lane = (int)(block->first_to_meet & first_bits(SCOPE_WARP));
    for (int i = MIN(watch->branch_counts.count, waiting->branch_counts.count) - 1; i >= 0; i--) {
        uint32_t own = watch->branch_counts.items[i].lanes[lane],
                 other = waiting->branch_counts.items[i].lanes[waiting_lane];
        int branch = checker->barrier_branches.items[i];
        if (!other || own == other || own / 2 < other / 2 ||
            !is_around(checker, branch, block->meets_at))
            continue;
        report_skipper(checker, watch, lane, block->meets_at,
                       phrase(" at the branch on %s", line_words(checker, branch).text));
        return;
    }
}

static void note_absent(Checker *checker) {
    BlockWatch *block = checker->block;
    for (int index = 0; index < block_warps(checker->launch); index++) {
        WarpWatch *watch = &block->warps[index];
        Set absent = block_warp(checker->warp->block, index)->all_lanes & ~watch->arrived;
        EACH_BIT (lane, absent) {
            watch->skipped[lane] = block->meets_at + 1;
            if (!check_skipper(checker, watch, lane) && !has_bit(watch->skipping, lane))
                check_branches(checker, watch, lane);
        }
        watch->skipping |= absent;
        watch->arrived = 0;
    }
    block->meets_at = -1;
}

/* The PTX ISA lets threads meet at different `barrier` instructions, unless those are .aligned, as
 * `bar` and __syncthreads() are. Cooperative groups promise no more than __syncthreads() does. */
static bool may_meet_elsewhere(const Instruction *barrier) {
    Phrase mnemonic = opcode_text(barrier);
    return strstr(mnemonic.text, "barrier") && !strstr(mnemonic.text, ".aligned") &&
           !barrier->in_library;
}

void check_meeting(Checker *checker, const BarrierEvent *event) {
    BlockWatch *block = checker->block;
    if (event->kind == BARRIER_RELEASE) {
        if (block->meets_at >= 0)
            note_absent(checker);
        return;
    }
    Thread thread = thread_at(checker, lowest_bit(event->lanes));
    checker->watch->arrived |= event->lanes;
    if (block->meets_at < 0) {
        block->meets_at = checker->pc;
        block->first_to_meet = thread;
    }
    if (line_key(checker, block->meets_at) == line_key(checker, checker->pc) ||
        (may_meet_elsewhere(checker->op->instruction) &&
         may_meet_elsewhere(&checker->kernel->code.items[block->meets_at])))
        return;
    Finding *finding = add_finding(checker, HAZARD_BARRIER, checker->pc, block->meets_at);
    if (finding)
        describe(checker, finding,
                 "%s is at the barrier on %s, while %s is at the one on %s. All threads of a block "
                 "must reach the same one.",
                 thread_words(checker, block->first_to_meet).text,
                 line_words(checker, block->meets_at).text, thread_words(checker, thread).text,
                 line_words(checker, checker->pc).text);
}
