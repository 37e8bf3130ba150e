/* A thread may return before a barrier, and may do work of its own first. What it may not do is go
 * round the barrier and on with the code after it. So a thread that was missing is a finding only
 * in two cases: it stores on a line that follows the barrier and cannot lead back to it; or it has
 * taken the other side of a branch around the barrier, whose sides meet again with work to do.
 * Leaving the barrier's loop counts even at the kernel's end, where only the source tells it from a
 * return. */
#include "hazards/barrier_misuse.h"

#include "hazards/findings.h"
#include "simt/control/collectives.h"
#include "simt/inspect/variable_table.h"

void barrier_misuse_check_mask(Checker *checker, Bitmask enabled) {
    EACH_BIT (lane, enabled & collective_excluded_lanes(checker->warp, checker->op)) {
        Bitmask members = collective_member_mask(checker->warp, checker->op, lane);
        Finding *finding = findings_add(checker, HAZARD_BARRIER, checker->pc, -1);
        if (finding)
            findings_describe(
                checker, finding,
                "%s runs %s on %s with the mask 0x%x, which leaves out its own lane, %d. Name "
                "every lane that runs it.",
                findings_thread_text(checker, checker_thread(checker, lane)).text,
                instruction_mnemonic(checker->op->instruction).text,
                findings_line_text(checker, checker->pc).text,
                slice_lanes(members, lane / VREG_LANES), lane);
    }
}

static bool *reached_from(Arena *arena, const Kernel *kernel, int start,
                          const IntLists *backwards) {
    bool *reached = NEW(arena, bool, kernel->code.count + 1);
    int *stack = NEW(arena, int, kernel->code.count + 2), depth = 0, ahead[2];
    for (stack[depth++] = start; depth > 0;) {
        int pc = stack[--depth];
        const int *next = backwards ? backwards->items + backwards->starts[pc] : ahead;
        int count = backwards                 ? backwards->starts[pc + 1] - backwards->starts[pc]
                    : pc < kernel->code.count ? flow_successors(kernel, pc, ahead)
                                              : 0;
        for (int i = 0; i < count; i++) {
            stack[depth] = next[i];
            depth += !reached[next[i]];
            reached[next[i]] = true;
        }
    }
    return reached;
}

/* The code of an `else` looks like that of an early return, but it stands below the barrier. The
 * line tells only if the barrier is in the kernel's own body, and not in a function above it. */
static void mark_lines_below(const Kernel *kernel, int barrier_line, bool *marks) {
    const SourceLocation *lines = kernel->source_lines.items;
    int heading = kernel->code.items[0].source_line;
    if (heading < 0 || barrier_line < heading || lines[heading].file != lines[barrier_line].file)
        return;
    for (int line = barrier_line + 1; line < kernel->source_lines.count; line++)
        marks[line] |= lines[line].file == lines[barrier_line].file;
}

/* Whether an instruction follows a barrier and cannot lead back to it. This goes by source lines
 * too, since a compiler may give the threads that skip the barrier a copy of the code. */
static bool lies_after(Checker *checker, int barrier, int pc) {
    const Kernel *kernel = checker->kernel;
    if (!checker->lies_after[barrier]) {
        Arena *scratch = arena_scratch(checker->arena);
        IntLists backwards = flow_predecessors(scratch, kernel);
        const bool *after = reached_from(scratch, kernel, barrier, NULL),
                   *before = reached_from(scratch, kernel, barrier, &backwards);
        bool *line_follows = NEW(scratch, bool, kernel->source_lines.count),
             *lies = NEW(checker->arena, bool, kernel->code.count);
        for (int at = 0; at < kernel->code.count; at++) {
            const Instruction *instruction = &kernel->code.items[at];
            if (instruction->source_line >= 0 && (instruction->effects & STORES) && after[at] &&
                !before[at])
                line_follows[instruction->source_line] = true;
        }
        mark_lines_below(kernel, kernel->code.items[barrier].source_line, line_follows);
        for (int at = 0; at < kernel->code.count; at++)
            lies[at] =
                !before[at] && (after[at] || (kernel->code.items[at].source_line >= 0 &&
                                              line_follows[kernel->code.items[at].source_line]));
        checker->lies_after[barrier] = lies;
        arena_free(scratch);
    }
    return checker->lies_after[barrier][pc];
}

static void report_skipped_barrier(Checker *checker, const WarpShadow *warp_shadow, int lane,
                                   int barrier, int pc) {
    PendingFinding *pending = findings_count(checker, HAZARD_BARRIER, barrier, -1);
    if (pending->finding.count == 1)
        pending->skip = (SkippedBarrier){
            .has_happened = true,
            .thread =
                checker_warp_thread(checker, (int)(warp_shadow - checker->block->warps)) + lane,
            .pc = pc,
            .accesses_before = checker->accesses};
}

static bool check_store_after_skip(Checker *checker, WarpShadow *warp_shadow, int lane) {
    int barrier = warp_shadow->skipped[lane] - 1, store = warp_shadow->last_store[lane] - 1;
    if (store < 0 || !lies_after(checker, barrier, store))
        return false;
    warp_shadow->last_store[lane] = 0;
    report_skipped_barrier(checker, warp_shadow, lane, barrier, store);
    return true;
}

void barrier_misuse_note_store(Checker *checker, Bitmask lanes) {
    int *last_store = checker->warp_shadow->last_store, pc = checker->pc;
    for (int lane = 0; lanes == UINT32_MAX && lane < VREG_LANES; lane++)
        last_store[lane] = pc + 1;
    EACH_BIT (lane, lanes == UINT32_MAX ? 0 : lanes)
        last_store[lane] = pc + 1;
    EACH_BIT (lane, lanes & checker->warp_shadow->skipping)
        check_store_after_skip(checker, checker->warp_shadow, lane);
}

/* An instruction's entry in `branch_numbers` is UNEXAMINED, AROUND_NO_BARRIER, or its number
 * plus FIRST_BRANCH. */
enum { UNEXAMINED, AROUND_NO_BARRIER, FIRST_BRANCH };

static bool is_around(Checker *checker, int branch, int barrier) {
    return is_branch(&checker->kernel->code.items[branch])
               ? path_search_encloses_barrier(&checker->search, branch, barrier)
               : barrier < 0 || barrier == branch;
}

/* Whether the predicate of a branch is one comparison. The compiler may join the test of a loop
 * with that of a return. */
static bool has_single_test(const Kernel *kernel, int pc) {
    const Operand *predicate = &kernel->code.items[pc].predicate;
    while (--pc >= 0) {
        const Instruction *earlier = &kernel->code.items[pc];
        if (!earlier->results.count || earlier->results.items->kind != OPERAND_REGISTER ||
            earlier->results.items->index != predicate->index)
            continue;
        if (earlier->opcode != OP_not)
            return earlier->opcode == OP_setp;
        predicate = earlier->sources.items;
    }
    return false;
}

static bool is_loop_exit(const Kernel *kernel, int pc) {
    const Instruction *branch = &kernel->code.items[pc];
    if (branch->source_line < 0 || branch->in_library)
        return false;
    Span text = kernel->source_lines.items[branch->source_line].text, rest = text,
         keyword = span_cut(&rest, "(");
    if (keyword.length && keyword.at[0] == '}')
        keyword = span_trim(span_between(keyword, keyword.at + 1, span_end(keyword)));
    return (span_equals(keyword, "for") || span_equals(keyword, "while") ||
            span_find(text, "break;")) &&
           !span_find(text, "return") && has_single_test(kernel, pc);
}

void barrier_misuse_note_branch(Checker *checker) {
    const Instruction *branch = checker->op->instruction;
    int pc = checker->pc, *number = &checker->branch_numbers[pc];
    if (*number == UNEXAMINED) {
        bool ends = path_search_leads_straight_out(
                 checker->kernel, is_branch(branch) ? branch->reconvergence_pc : pc + 1),
             counts = is_around(checker, pc, -1) && (!ends || is_loop_exit(checker->kernel, pc));
        *number = counts ? FIRST_BRANCH + checker->barrier_branches.count : AROUND_NO_BARRIER;
        if (counts)
            *APPEND(checker->arena, checker->barrier_branches) = pc;
    }
    if (*number == AROUND_NO_BARRIER)
        return;
    WarpShadow *warp_shadow = checker->warp_shadow;
    while (warp_shadow->branch_counts.count <= *number - FIRST_BRANCH)
        *APPEND(checker->arena, warp_shadow->branch_counts) = (LaneCounts){{0}};
    uint32_t *counts = warp_shadow->branch_counts.items[*number - FIRST_BRANCH].lanes;
    Bitmask lanes = checker->warp->top.lanes,
            taken = warp_enabled_lanes(checker->warp, checker->op, lanes);
    EACH_BIT (lane, lanes)
        counts[lane] = (counts[lane] | 1) + 1 + has_bit(taken, lane);
}

/* A thread that has run a branch as often as a thread that waits at the barrier, and has gone the
 * other way or run it again since, has gone round the barrier. */
static void check_branches(Checker *checker, const WarpShadow *warp_shadow, int lane) {
    const BlockShadow *block = checker->block;
    const WarpShadow *waiting = &block->warps[thread_warp(block->first_arriver)];
    int waiting_lane = thread_lane(block->first_arriver);
    for (int i = MIN(warp_shadow->branch_counts.count, waiting->branch_counts.count) - 1; i >= 0;
         i--) {
        uint32_t own = warp_shadow->branch_counts.items[i].lanes[lane],
                 other = waiting->branch_counts.items[i].lanes[waiting_lane];
        int branch = checker->barrier_branches.items[i];
        if (!other || own == other || own / 2 < other / 2 ||
            !is_around(checker, branch, block->barrier_pc))
            continue;
        report_skipped_barrier(checker, warp_shadow, lane, block->barrier_pc, branch);
        return;
    }
}

static void note_absent(Checker *checker) {
    BlockShadow *block = checker->block;
    for (int index = 0; index < block_warps(checker->launch); index++) {
        WarpShadow *warp_shadow = &block->warps[index];
        Bitmask absent = block_warp(checker->warp->block, index)->all_lanes & ~warp_shadow->arrived;
        EACH_BIT (lane, absent) {
            warp_shadow->skipped[lane] = block->barrier_pc + 1;
            if (!check_store_after_skip(checker, warp_shadow, lane) &&
                !has_bit(warp_shadow->skipping, lane))
                check_branches(checker, warp_shadow, lane);
        }
        warp_shadow->skipping |= absent;
        warp_shadow->arrived = 0;
    }
    block->barrier_pc = -1;
}

/* The PTX ISA lets threads meet at different `barrier` instructions, unless those are .aligned, as
 * `bar` and __syncthreads() are. Cooperative groups promise no more than __syncthreads() does. */
static bool may_meet_elsewhere(const Instruction *barrier) {
    Phrase mnemonic = instruction_mnemonic(barrier);
    return strstr(mnemonic.text, "barrier") && !strstr(mnemonic.text, ".aligned") &&
           !barrier->in_library;
}

/* That thread still waits at its barrier, so its variables can be read now. */
static Phrase first_arriver_text(const Checker *checker) {
    const BlockShadow *block = checker->block;
    const Warp *warp = block_warp(checker->warp->block, thread_warp(block->first_arriver));
    return findings_thread_with(
        checker, block->first_arriver,
        variable_summary(warp, thread_lane(block->first_arriver), block->barrier_pc).text);
}

void barrier_misuse_note_event(Checker *checker, const BarrierEvent *event) {
    BlockShadow *block = checker->block;
    if (event->kind == BARRIER_RELEASE) {
        if (block->barrier_pc >= 0)
            note_absent(checker);
        return;
    }
    ThreadId thread = checker_thread(checker, lowest_bit(event->lanes));
    checker->warp_shadow->arrived |= event->lanes;
    if (block->barrier_pc < 0) {
        block->barrier_pc = checker->pc;
        block->first_arriver = thread;
    }
    if (findings_line_key(checker, block->barrier_pc) == findings_line_key(checker, checker->pc) ||
        (may_meet_elsewhere(checker->op->instruction) &&
         may_meet_elsewhere(&checker->kernel->code.items[block->barrier_pc])))
        return;
    Finding *finding = findings_add(checker, HAZARD_BARRIER, checker->pc, block->barrier_pc);
    if (finding)
        findings_describe(
            checker, finding,
            "%s is at the barrier on %s, while %s is at the one on %s. All threads of a block "
            "must reach the same one.",
            first_arriver_text(checker).text, findings_line_text(checker, block->barrier_pc).text,
            findings_thread_text(checker, thread).text,
            findings_line_text(checker, checker->pc).text);
}
