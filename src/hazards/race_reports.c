#include "hazards/race_reports.h"

#include "hazards/findings.h"

/* The other thread may be an earlier lane of this very store. */
bool race_reports_is_same_value(const Checker *checker, const Access *access, int lane,
                                ThreadId other) {
    const LoweredOp *op = checker->op;
    int beside = thread_lane(other), size = type_bytes(op->instruction->modifiers.type);
    if (op->instruction->opcode != OP_st)
        return false;
    if (other != checker_thread(checker, beside) || beside > lane ||
        !has_bit(access->lanes, beside) || access->address[beside] != access->address[lane])
        return has_bit(access->unchanged, lane);
    uint64_t differences = 0;
    for (int i = 0; i * size < access->bytes; i++)
        differences |= warp_read_lane(checker->warp, op->sources[1 + i], lane) ^
                       warp_read_lane(checker->warp, op->sources[1 + i], beside);
    return !(differences & first_bits(8 * size));
}

/* A library is trusted with the shared memory of its own kernels. */
static bool is_library_storage_race(const Checker *checker, StateSpace space, Race race) {
    return space == SPACE_SHARED && findings_line_key(checker, race.earlier.pc) == LIBRARY_LINE &&
           findings_line_key(checker, race.later.pc) == LIBRARY_LINE;
}

/* An atomic on a byte starts with an atomic read of its whole word. In a debugging build, the code
 * does not show that this read is a guess. */
static bool reads_around_byte(const Checker *checker, RaceAccess read, RaceAccess write) {
    const Instruction *code = checker->kernel->code.items;
    return checker->may_swap_bytes && read.kind == ATOMIC_READ &&
           type_bytes(code[read.pc].modifiers.type) > type_bytes(code[write.pc].modifiers.type);
}

/* A pipeline may well fetch past its last tile, into a stage that it will not read again. */
static bool repeats_own_copy(const Checker *checker, Race race) {
    return race.earlier.thread == race.later.thread && race.has_two_writers &&
           (checker->op->effects & ASYNC_COPY);
}

void race_reports_add(Checker *checker, const Access *access, int lane, AccessKind kind,
                      Epoch earlier, AccessKind earlier_kind, uint64_t address, RaceCause cause) {
    checker->depends_on_data = true;
    if (checker->has_omitted_release) {
        checker_give_up(checker);
        return;
    }
    bool is_pending = epoch_time(checker, earlier) == epoch_pending_time(checker);
    ThreadId thread = checker_thread(checker, lane), other = epoch_thread(checker, earlier);
    Race race = {
        .earlier = {.thread = other, .pc = epoch_pc(checker, earlier), .kind = earlier_kind},
        .later = {.thread = thread, .pc = checker->pc, .kind = kind},
        .cause = is_pending ? RACE_PENDING_COPY : cause,
        .distance =
            1 + ((thread ^ other) >> SCOPE_WARP != 0) + ((thread ^ other) >> SCOPE_BLOCK != 0),
        .has_two_writers = kind == earlier_kind,
        .accesses_before = checker->accesses};
    if (repeats_own_copy(checker, race) || is_library_storage_race(checker, access->space, race) ||
        reads_around_byte(checker, race.earlier, race.later) ||
        reads_around_byte(checker, race.later, race.earlier))
        return;
    bool is_harmless = race.has_two_writers && !is_pending && kind == PLAIN_WRITE &&
                       race_reports_is_same_value(checker, access, lane, other);
    if (is_harmless && checker->kernel->code.items[checker->pc].in_library)
        return;
    PendingFinding *pending_finding = findings_count(
        checker, is_harmless ? HAZARD_NOTE : HAZARD_RACE, checker->pc, race.earlier.pc);
    race.has_two_writers = pending_finding->race.has_two_writers |= race.has_two_writers;
    race.cause = pending_finding->race.cause = MAX(pending_finding->race.cause, race.cause);
    if (race.distance <= pending_finding->race.distance)
        return;
    Finding *finding = &pending_finding->finding;
    pending_finding->race = race;
    finding->pcs[0] = checker->pc;
    finding->pcs[1] = finding->pcs[1] < 0 ? -1 : race.earlier.pc;
    finding->block = checker->block->index;
    finding->warp = checker->warp->index;
    finding->space = access->space;
    finding->address = address;
}
