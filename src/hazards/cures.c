#include "hazards/cures.h"

#include "hazards/findings.h"

static const Instruction *instruction_of(const Checker *checker, RaceAccess access) {
    return &checker->kernel->code.items[access.pc];
}

static bool writes(RaceAccess access) {
    return access.kind == PLAIN_WRITE || access.kind == ATOMIC_WRITE;
}

static bool is_atomic_access(RaceAccess access) {
    return access.kind == ATOMIC_READ || access.kind == ATOMIC_WRITE;
}

/* Where a line's code starts. Unrolling repeats the lines of a loop, but keeps their order.
 * Only accesses of the same kind count, since a compiler may move a line's arithmetic far ahead. */
static int start_of_line(const Checker *checker, int pc) {
    int start = 0;
    while (start < pc && (findings_line_key(checker, start) != findings_line_key(checker, pc) ||
                          checker->kernel->code.items[start].op_class !=
                              checker->kernel->code.items[pc].op_class))
        start++;
    return start;
}

/* Whether two threads have stored to one element on the instruction's line. */
static bool line_collides(const Checker *checker, int pc) {
    int line = findings_line_key(checker, pc);
    EACH (const PendingFinding, other, checker->pending_findings)
        if (other->race.has_two_writers && other->finding.pcs[1] < 0 &&
            findings_line_key(checker, other->finding.pcs[0]) == line)
            return true;
    return false;
}

/* Whether the threads read an element and write it back, as in `count[bin]++`. */
static bool updates_one_element(const Checker *checker, RaceAccess writer, RaceAccess other) {
    const Instruction *store = instruction_of(checker, writer),
                      *load = instruction_of(checker, other);
    bool has_one_address = store->sources.items[0].kind == load->sources.items[0].kind &&
                           store->sources.items[0].index == load->sources.items[0].index &&
                           store->sources.items[0].value == load->sources.items[0].value &&
                           store->offset == load->offset &&
                           store->indexed_symbol == load->indexed_symbol && !writes(other) &&
                           other.pc < writer.pc;
    return (has_one_address ||
            findings_line_key(checker, writer.pc) == findings_line_key(checker, other.pc)) &&
           line_collides(checker, writer.pc);
}

static bool has_signal(const Kernel *kernel) {
    EACH (const Instruction, instruction, kernel->code)
        if ((instruction->effects & STORES) && !instruction->in_library &&
            (instruction->modifiers.order || instruction->opcode == OP_atom ||
             instruction->opcode == OP_red))
            return true;
    return false;
}

static bool swaps(const Instruction *instruction) {
    return instruction->opcode == OP_atom && (instruction->modifiers.mode == REDUCE_CAS ||
                                              instruction->modifiers.mode == REDUCE_EXCH);
}

/* Whether the store lies between the taking of a lock and a release that no fence precedes. */
static bool is_under_unfenced_lock(const Checker *checker, RaceAccess writer) {
    const Instruction *code = checker->kernel->code.items;
    int taking = writer.pc - 1;
    while (taking >= 0 && !(swaps(&code[taking]) && checker->roles[taking] == ROLE_TICKET))
        taking--;
    for (int pc = writer.pc + 1; taking >= 0 && pc < checker->kernel->code.count; pc++) {
        if (code[pc].opcode == OP_membar || code[pc].opcode == OP_fence)
            return false;
        if (swaps(&code[pc]))
            return (code[pc].modifiers.mode == REDUCE_EXCH || checker->roles[pc] != ROLE_TICKET) &&
                   code[pc].modifiers.order != ORDER_RELEASE;
    }
    return false;
}

static const char *cure_between_blocks(const Checker *checker, RaceAccess writer,
                                       RaceAccess other) {
    if (is_atomic_access(writer) && !is_atomic_access(other) && !writes(other) &&
        instruction_of(checker, writer)->opcode != OP_st)
        return "read it in a later launch, or use the value that the atomic returns";
    if (is_atomic_access(writer) != is_atomic_access(other))
        return "make both accesses atomic, or move one to another launch";
    if (writes(other) || updates_one_element(checker, writer, other))
        return "use an atomic, or give each its own element";
    return has_signal(checker->kernel) &&
                   findings_line_key(checker, writer.pc) != findings_line_key(checker, other.pc)
               ? "use two launches, or __threadfence() before the atomic that signals"
               : "write the results to a second array, or use two launches";
}

/* The barrier whose line stands between two others, or -1. */
static int barrier_between(const Checker *checker, int first, int second) {
    for (int pc = start_of_line(checker, first), end = start_of_line(checker, second); pc < end;
         pc++)
        if (checker->kernel->code.items[pc].effects & SYNCS_BLOCK)
            return pc;
    return -1;
}

/* The order in which the two accesses happened says nothing of where the barrier is missing. That
 * is on the path that has none: forwards through the code, or round a loop to its next round. */
static Phrase place_barrier(Checker *checker, int first, int second, bool within_warp) {
    const char *sync = within_warp ? "__syncwarp()" : "__syncthreads()";
    bool lacks_between = path_search_avoids_barriers(&checker->search, first, second, within_warp),
         lacks_after = path_search_avoids_barriers(&checker->search, second, first, within_warp);
    Phrase early = findings_line_text(checker, first), late = findings_line_text(checker, second);
    int skipped = barrier_between(checker, first, second);
    if (!lacks_between && lacks_after)
        return phrase("The next round of the loop comes to %s too early: put a %s after %s, at the "
                      "end of each round",
                      early.text, sync, late.text);
    if (!lacks_between)
        return phrase("Put a %s between the two, where every thread reaches it", sync);
    if (skipped >= 0)
        return phrase("The barrier on %s can be skipped on the way from %s to %s: move it out of "
                      "its branch or loop",
                      findings_line_text(checker, skipped).text, early.text, late.text);
    return phrase("There is no %s between %s and %s%s", sync, early.text, late.text,
                  lacks_after ? ", nor at the end of each round of the loop" : "");
}

/* Whether the writer's line stores to its array before it loads from that array. */
static bool line_writes_first(const Checker *checker, RaceAccess writer) {
    const Instruction *store = instruction_of(checker, writer);
    for (int pc = start_of_line(checker, writer.pc); pc < writer.pc; pc++) {
        const Instruction *access = &checker->kernel->code.items[pc];
        if (is_access(access) &&
            findings_line_key(checker, pc) == findings_line_key(checker, writer.pc) &&
            access->modifiers.space == store->modifiers.space &&
            access->indexed_symbol == store->indexed_symbol &&
            checker->extents[pc] == checker->extents[writer.pc])
            return access->effects & STORES;
    }
    return true;
}

/* A barrier after the line mends a race between two rounds of a loop, and no other. Whether the
 * threads also meet within one round does not show until that race is gone. */
static Phrase cure_within_line(Checker *checker, RaceAccess writer, RaceAccess reader,
                               bool within_warp) {
    const char *sync = within_warp ? "__syncwarp()" : "__syncthreads()";
    bool reads_too_early =
        path_search_avoids_barriers(&checker->search, writer.pc, reader.pc, within_warp);
    if (reads_too_early && line_writes_first(checker, writer))
        return phrase("The line reads what other threads write on it: put a %s between its write "
                      "and its read, where every thread reaches it",
                      sync);
    if (reads_too_early)
        return phrase("Threads read what others write in another round: end each round with a %s "
                      "that every thread reaches. If they share an element within a round too, "
                      "read into a variable, call %s, and then write",
                      sync, sync);
    return phrase("Threads overwrite what others have yet to read: read into a variable, call %s, "
                  "and then write; or write to a second array",
                  sync);
}

static Phrase cure(Checker *checker, const Race *race, StateSpace space) {
    RaceAccess writer = writes(race->later) ? race->later : race->earlier,
               other = writes(race->later) ? race->earlier : race->later;
    ThreadId apart = writer.thread ^ other.thread;
    bool is_one_line =
             findings_line_key(checker, writer.pc) == findings_line_key(checker, other.pc),
         within_warp = apart >> SCOPE_WARP == 0;
    if (instruction_of(checker, writer)->opcode == OP_cp_async_bulk && space == SPACE_SHARED &&
        writes(race->earlier) && !writes(other))
        return phrase("Wait at the copy's mbarrier before using its data");
    if (race->cause == RACE_PENDING_COPY)
        return phrase(!writes(race->earlier) ? "Wait for the copy before changing its source"
                      : apart                ? "Wait for the copy first, and only then synchronize"
                                             : "Wait for the copy before using its data");
    if (race->cause == RACE_UNSAFE_LOCK)
        return phrase("Both can see the lock free before either has set it: take it with atomicCAS "
                      "or atomicExch");
    if (is_under_unfenced_lock(checker, writer))
        return phrase("The next holder of the lock may see an old value: put a __threadfence() "
                      "before the lock is released");
    if (checker->is_update[writer.pc] ? line_collides(checker, writer.pc)
                                      : race->cause == RACE_LOST_UPDATE)
        return phrase("The read and the write are two steps even if they are volatile, so updates "
                      "get lost: use an atomic");
    if (race->cause == RACE_NARROW_SCOPE)
        return phrase("An atomic with the scope of a block is not atomic between blocks: give it "
                      "the scope of the device");
    if (is_one_line && instruction_of(checker, writer)->in_library &&
        instruction_of(checker, other)->in_library)
        return phrase(space == SPACE_SHARED
                          ? "Give each group of threads temporary storage of its own, and put a "
                            "__syncthreads() between two calls that use the same"
                          : "Keep the call's output apart from its input, and give each result an "
                            "element of its own");
    if (apart >> SCOPE_BLOCK)
        return phrase("Nothing orders two blocks: %s", cure_between_blocks(checker, writer, other));
    if (updates_one_element(checker, writer, other) || (is_one_line && writes(other)))
        return phrase("Use an atomic, or let only one thread store");
    if (is_one_line)
        return cure_within_line(checker, writer, other, within_warp);
    return start_of_line(checker, writer.pc) < start_of_line(checker, other.pc)
               ? place_barrier(checker, writer.pc, other.pc, within_warp)
               : place_barrier(checker, other.pc, writer.pc, within_warp);
}

static const char *verb(const Checker *checker, RaceAccess access) {
    bool is_store = instruction_of(checker, access)->opcode == OP_st;
    return !writes(access)                         ? "reads"
           : is_atomic_access(access) && !is_store ? "atomically updates"
                                                   : "writes";
}

void cures_describe_race(Checker *checker, PendingFinding *pending_finding) {
    Finding *finding = &pending_finding->finding;
    RaceAccess earlier = pending_finding->race.earlier, later = pending_finding->race.later;
    findings_describe(
        checker, finding, "%s %s %s on %s, and %s %s it on %s. %s.",
        findings_thread_with(checker, earlier.thread, earlier.variables).text,
        verb(checker, earlier),
        findings_element_text(checker, later.pc, finding->space, finding->address).text,
        findings_line_text(checker, earlier.pc).text,
        findings_thread_with(checker, later.thread, later.variables).text, verb(checker, later),
        findings_line_text(checker, later.pc).text,
        finding->kind == HAZARD_NOTE ? "They store the same value, which does no harm"
                                     : cure(checker, &pending_finding->race, finding->space).text);
}

/* A read that overtakes the write which is meant for it needs no further write. */
void cures_complete_uninitialized(Checker *checker, Finding *finding) {
    int read = finding->pcs[0];
    Phrase repair = phrase(
        finding->space == SPACE_GENERIC ? "A variable does not start as zero: give it a first value"
        : finding->space == SPACE_GLOBAL ? "Fresh memory is not zeros: set it or copy to it first"
                                         : "It does not start as zeros: write it first");
    EACH (const PendingFinding, other, checker->pending_findings) {
        RaceAccess first = other->race.earlier, second = other->race.later;
        if (other->finding.kind == HAZARD_RACE && other->finding.space == finding->space &&
            first.kind != PLAIN_WRITE && second.kind == PLAIN_WRITE &&
            findings_line_key(checker, first.pc) == findings_line_key(checker, read) &&
            start_of_line(checker, second.pc) < start_of_line(checker, read))
            repair = phrase("The write on %s can come too late: mend that race first",
                            findings_line_text(checker, second.pc).text);
    }
    findings_describe(checker, finding, "%s %s.", finding->message, repair.text);
}

void cures_describe_skipped_barrier(Checker *checker, PendingFinding *pending_finding) {
    const SkippedBarrier *skip = &pending_finding->skip;
    bool is_store = checker->kernel->code.items[skip->pc].effects & STORES;
    findings_describe(checker, &pending_finding->finding,
                      "%s skips the barrier on %s%s %s. Move the barrier out of the branch or the "
                      "loop, so that every thread reaches it.",
                      findings_thread_with(checker, skip->thread, skip->variables).text,
                      findings_line_text(checker, pending_finding->finding.pcs[0]).text,
                      is_store ? ", and goes on working on" : " at the branch on",
                      findings_line_text(checker, skip->pc).text);
}
