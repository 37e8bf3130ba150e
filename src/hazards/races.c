/* Races: accesses that conflict, and that nothing orders.
 *
 * Beside each word lie stamps, which say who touched it, when, and with which instruction. An
 * access is held against the stamps of the kinds that it conflicts with. Thousands of threads may
 * read one word, so only two stamps of each kind are kept. One that is ordered before the new
 * access gives way to it, since whatever races with the old one then races with the new. Otherwise
 * the two that stay are as far apart as can be: in different blocks, or else in different warps,
 * or else in different halves or quarters of a warp.
 *
 * Say threads 0, 1 and 40 read a word, and the stamps of 1 and 40 stay. Whoever writes it next
 * without a barrier is in another warp than one of them, so the race is found. A stamp is always a
 * real access, so a race that is reported is real. */
#include "hazards/shadow.h"

static const Set CONFLICTS[TOUCH_KINDS] = {[PLAIN_READ] = 1 << PLAIN_WRITE | 1 << ATOMIC_WRITE,
                                           [PLAIN_WRITE] = (1 << TOUCH_KINDS) - 1,
                                           [ATOMIC_READ] = 1 << PLAIN_WRITE,
                                           [ATOMIC_WRITE] = 1 << PLAIN_READ | 1 << PLAIN_WRITE};

/* That of a copy which is still on its way: nothing is ordered after it. */
static Time last_time(const Checker *checker) {
    return UINT64_MAX >> (checker->thread_bits + checker->pc_bits);
}

static Stamp stamp_of(const Checker *checker, Time time, int pc, int lane) {
    return (time << checker->pc_bits | (Stamp)pc) << checker->thread_bits |
           thread_at(checker, lane);
}

static Thread stamp_thread(const Checker *checker, Stamp stamp) {
    return stamp & first_bits(checker->thread_bits);
}

/* A block's shared memory still has the stamps of the block before. */
INLINE bool is_past(const Checker *checker, Space space, int lane, Stamp stamp) {
    Thread thread = stamp_thread(checker, stamp);
    return !stamp ||
           (space == SPACE_SHARED && (int64_t)(thread >> SCOPE_BLOCK) != checker->block->index) ||
           is_ordered(checker, lane, thread, stamp >> (checker->thread_bits + checker->pc_bits));
}

static int stamp_pc(const Checker *checker, Stamp stamp) {
    return (int)(stamp >> checker->thread_bits & first_bits(checker->pc_bits));
}

/* The size, as a power of two, of the smallest aligned group that holds both threads. */
static int distance(const Checker *checker, Stamp a, Stamp b) {
    Thread apart = stamp_thread(checker, a ^ b);
    return apart ? highest_bit(apart) + 1 : 0;
}

INLINE void remember(Checker *checker, ShadowPage *page, Touch kind, int cell, Space space,
                     int lane, Stamp stamp) {
    Stamp **stamps = page->stamps[kind];
    int slot = stamps[0] && !is_past(checker, space, lane, stamps[0][cell]);
    if (slot && stamps[1] && !is_past(checker, space, lane, stamps[1][cell]))
        slot = distance(checker, stamps[0][cell], stamp) >=
               distance(checker, stamps[0][cell], stamps[1][cell]);
    if (!stamps[slot])
        stamps[slot] = NEW(checker->arena, Stamp, PAGE_BYTES >> page->shift);
    stamps[slot][cell] = stamp;
    page->kinds |= bit(kind);
}

/* The other thread may be an earlier lane of this very store. */
static bool stores_the_same(const Checker *checker, const Access *access, int lane, Thread other) {
    const Op *op = checker->op;
    int beside = (int)(other & first_bits(SCOPE_WARP)),
        size = type_bytes(op->instruction->form.type);
    if (op->instruction->opcode != OP_st)
        return false;
    if (other != thread_at(checker, beside) || beside > lane || !has_bit(access->lanes, beside) ||
        access->address[beside] != access->address[lane])
        return has_bit(access->unchanged, lane);
    uint64_t differences = 0;
    for (int i = 0; i * size < access->bytes; i++)
        differences |= lane_value(checker->warp, op->sources[1 + i], lane) ^
                       lane_value(checker->warp, op->sources[1 + i], beside);
    return !(differences & first_bits(8 * size));
}

/* A library is trusted with the shared memory of its own kernels. */
static bool is_library_business(const Checker *checker, Space space, Race race) {
    return space == SPACE_SHARED && line_key(checker, race.earlier.pc) == LIBRARY_LINE &&
           line_key(checker, race.later.pc) == LIBRARY_LINE;
}

static bool is_cas(const Instruction *instruction) {
    return instruction->opcode == OP_atom && instruction->form.mode == REDUCE_CAS;
}

/* An atomic on a byte starts with an atomic read of its whole word. In a debugging build, the code
 * does not show that this read is a guess. */
static bool reads_around_byte(const Checker *checker, Party read, Party write) {
    const Instruction *code = checker->kernel->code.items;
    return checker->may_swap_bytes && read.kind == ATOMIC_READ &&
           type_bytes(code[read.pc].form.type) > type_bytes(code[write.pc].form.type);
}

static void report(Checker *checker, const Access *access, int lane, Touch kind, Stamp earlier,
                   Touch earlier_kind, uint64_t address, RaceCause cause) {
    bool is_pending = earlier >> (checker->thread_bits + checker->pc_bits) == last_time(checker);
    Thread thread = thread_at(checker, lane), other = stamp_thread(checker, earlier);
    Race race = {
        .earlier = {.thread = other, .pc = stamp_pc(checker, earlier), .kind = earlier_kind},
        .later = {.thread = thread, .pc = checker->pc, .kind = kind},
        .cause = is_pending ? RACE_PENDING_COPY : cause,
        .reach = 1 + ((thread ^ other) >> SCOPE_WARP != 0) + ((thread ^ other) >> SCOPE_BLOCK != 0),
        .has_two_writers = kind == PLAIN_WRITE && earlier_kind == PLAIN_WRITE};
    if (is_library_business(checker, access->space, race) ||
        reads_around_byte(checker, race.earlier, race.later) ||
        reads_around_byte(checker, race.later, race.earlier))
        return;
    bool is_harmless = race.has_two_writers && stores_the_same(checker, access, lane, other);
    if (is_harmless && checker->kernel->code.items[checker->pc].in_library)
        return;
    Suspicion *suspicion = findings_suspect(checker, is_harmless ? HAZARD_NOTE : HAZARD_RACE,
                                            checker->pc, race.earlier.pc);
    race.has_two_writers = suspicion->race.has_two_writers |= race.has_two_writers;
    if (race.reach <= suspicion->race.reach)
        return;
    Finding *finding = &suspicion->finding;
    suspicion->race = race;
    finding->pcs[0] = checker->pc;
    finding->pcs[1] = finding->pcs[1] < 0 ? -1 : race.earlier.pc;
    finding->block = checker->block->index;
    finding->warp = checker->warp->index;
    finding->space = access->space;
    finding->address = address;
}

/* Whether the warp at hand has a volatile or relaxed read of the cell. */
static bool has_read(const Checker *checker, const ShadowPage *page, int cell) {
    for (Stamp *const *stamps = page->stamps[ATOMIC_READ];
         stamps < page->stamps[ATOMIC_READ] + 2 && *stamps; stamps++)
        if ((*stamps)[cell] &&
            distance(checker, (*stamps)[cell], thread_at(checker, 0)) <= SCOPE_WARP)
            return true;
    return false;
}

static RaceCause cause_among_atomics(const Checker *checker, Stamp earlier) {
    const Instruction *code = checker->kernel->code.items;
    int pc = stamp_pc(checker, earlier);
    if (checker->is_update[pc] || checker->is_update[checker->pc])
        return RACE_LOST_UPDATE;
    return (code[pc].form.within_block || code[checker->pc].form.within_block) &&
                   distance(checker, earlier, thread_at(checker, 0)) > SCOPE_BLOCK
               ? RACE_NARROW_SCOPE
               : RACE_UNORDERED;
}

/* Two atomic writes race only if one of them is not as atomic as it needs to be. A thread that
 * draws a ticket or waits for a value has seen all earlier ones, so their stamps can go. */
static void meet_atomic_writes(Checker *checker, const Access *access, int lane, ShadowPage *page,
                               int cell, uint64_t address) {
    Role role = checker->roles[checker->pc];
    if (role >= ROLE_UPDATE && has_read(checker, page, cell))
        checker->is_update[checker->pc] = true;
    for (Stamp **stamps = page->stamps[ATOMIC_WRITE];
         stamps < page->stamps[ATOMIC_WRITE] + 2 && *stamps; stamps++) {
        Stamp earlier = (*stamps)[cell];
        RaceCause cause = access->stores ? cause_among_atomics(checker, earlier) : RACE_UNORDERED;
        if (cause != RACE_UNORDERED && !is_past(checker, access->space, lane, earlier) &&
            !(role == ROLE_RANKED_UPDATE &&
              stores_the_same(checker, access, lane, stamp_thread(checker, earlier))))
            report(checker, access, lane, ATOMIC_WRITE, earlier, ATOMIC_WRITE, address, cause);
        if (role == ROLE_TICKET || role == ROLE_SPIN)
            (*stamps)[cell] = 0;
    }
}

INLINE void touch_bytes(Checker *checker, const Access *access, int lane, Touch kind, Stamp stamp,
                        uint64_t address, int bytes) {
    ShadowPage *page = page_at(checker, access->space, address);
    int shift = lowest_bit(address | (Set)bytes | WIDEST_CELL);
    if (shift < page->shift || page->by_rows || !page->kinds)
        refine(checker, page, shift);
    int offset = (int)(address % PAGE_BYTES), end = MIN(offset + bytes, PAGE_BYTES) >> page->shift;
    for (int cell = offset >> page->shift; cell < end; cell++) {
        uint64_t start = address - offset + ((uint64_t)cell << page->shift);
        EACH_BIT (other, page->kinds & CONFLICTS[kind])
            for (Stamp **stamps = page->stamps[other]; stamps < page->stamps[other] + 2 && *stamps;
                 stamps++)
                if (!is_past(checker, access->space, lane, (*stamps)[cell]))
                    report(checker, access, lane, kind, (*stamps)[cell], (Touch)other, start,
                           RACE_UNORDERED);
        if (kind >= ATOMIC_READ && checker->checks_atomics)
            meet_atomic_writes(checker, access, lane, page, cell, start);
        remember(checker, page, kind, cell, access->space, lane, stamp);
    }
}

INLINE void touch(Checker *checker, const Access *access, int lane, Touch kind, Stamp stamp) {
    touch_bytes(checker, access, lane, kind, stamp, access->address[lane], access->bytes);
}

static bool swaps_bytes(const Checker *checker) {
    return checker->may_swap_bytes && is_cas(checker->op->instruction);
}

void races_step(Checker *checker) {
    EACH_BIT (lane, swaps_bytes(checker) ? checker->warp->path.lanes : 0)
        checker->swapped[lane] = lane_value(checker->warp, checker->op->sources[1], lane) ^
                                 lane_value(checker->warp, checker->op->sources[2], lane);
}

/* An atomic on a byte is a CAS on its word, which leaves the other bytes to their owners. */
static void touch_swapped_bytes(Checker *checker, const Access *access, int lane, Stamp stamp) {
    uint64_t changes = checker->swapped[lane];
    for (int i = 0; i < access->bytes; i++)
        if (changes >> 8 * i & UINT8_MAX)
            touch_bytes(checker, access, lane, ATOMIC_WRITE, stamp, access->address[lane] + i, 1);
}

/* In shared memory, volatile makes an access atomic only in a kernel that waits on such a flag.
 * Otherwise it is the old way to lean on lockstep. A bulk copy is atomic only at its mbarrier. */
static bool is_atomic(const Checker *checker, const Access *access) {
    const Op *op = checker->op;
    if (op->instruction->opcode == OP_cp_async_bulk)
        return access->bytes != BULK_UNIT;
    return (access->loads && access->stores) || (op->effects & MBARRIER) ||
           op->instruction->form.order >= (access->space == SPACE_GLOBAL || checker->spins_in_shared
                                               ? ORDER_VOLATILE
                                               : ORDER_RELAXED);
}

/* False if it takes a look at each lane: to learn what that knows, or to report its race. */
static bool touch_row(Checker *checker, const Access *access, Touch kind) {
    int shift = lowest_bit((Set)access->bytes) + ROW_BITS;
    if (!access->consecutive || access->lanes != UINT32_MAX || access->bytes > WIDEST_CELL ||
        access->lowest % bit(shift) || checker->watch->knowing ||
        checker->block->common.clocks[KNOWN])
        return false;
    ShadowPage *page = page_at(checker, access->space, access->lowest);
    if (!page->kinds)
        *page = (ShadowPage){shift, .by_rows = true};
    if (!page->by_rows || page->shift != shift)
        return false;
    int cell = (int)(access->lowest % PAGE_BYTES) >> shift;
    EACH_BIT (other, page->kinds & CONFLICTS[kind])
        for (Stamp **stamps = page->stamps[other]; stamps < page->stamps[other] + 2 && *stamps;
             stamps++)
            if (!is_past(checker, access->space, 0, (*stamps)[cell]))
                return false;
    remember(checker, page, kind, cell, access->space, 0,
             stamp_of(checker, checker->block->now, checker->pc, 0));
    return true;
}

void check_plain_access(Checker *checker, const Access *access) {
    Touch kind = access->stores ? PLAIN_WRITE : PLAIN_READ;
    if (touch_row(checker, access, kind))
        return;
    /* Of the lanes in a row that read one word and know the same, the outer two stand for all. */
    bool may_skip = kind == PLAIN_READ && !checker->watch->knowing;
    uint64_t last = UINT64_MAX;
    Stamp stamp = stamp_of(checker, checker->block->now, checker->pc, 0);
    EACH_BIT (lane, access->lanes) {
        uint64_t address = access->address[lane];
        Set later = access->lanes >> lane >> 1;
        if (!may_skip || address != last || !later ||
            address != access->address[lane + 1 + lowest_bit(later)])
            touch(checker, access, lane, kind, stamp + lane);
        last = address;
    }
}

static void check_atomic(Checker *checker, const Access *access) {
    bool has_stamps =
             !(checker->op->effects & MBARRIER) && checker->roles[checker->pc] != ROLE_GUESS,
         is_by_bytes = swaps_bytes(checker);
    EACH_BIT (lane, access->lanes) {
        if (access->loads)
            acquire(checker, access, lane);
        Stamp stamp = stamp_of(checker, checker->block->now, checker->pc, lane);
        if (is_by_bytes)
            touch_swapped_bytes(checker, access, lane, stamp);
        else if (has_stamps)
            touch(checker, access, lane, access->stores ? ATOMIC_WRITE : ATOMIC_READ, stamp);
        if (access->stores)
            release(checker, access, lane);
    }
}

static void start_copies(Checker *checker, const Access *access) {
    WarpWatch *watch = checker->watch;
    EACH_BIT (lane, access->lanes) {
        touch(checker, access, lane, PLAIN_WRITE,
              stamp_of(checker, last_time(checker), checker->pc, lane));
        *APPEND(checker->arena, watch->copies) =
            (PendingCopy){(uint32_t)access->address[lane], watch->groups[lane], checker->pc,
                          (uint8_t)lane, (uint8_t)access->bytes};
    }
}

/* A library that compacts an array in place stores the first elements onto themselves, while other
 * blocks read them. */
static void check_changing_lanes(Checker *checker, Access access) {
    access.lanes &= ~access.unchanged;
    check_plain_access(checker, &access);
}

void races_start(Checker *checker) {
    const Kernel *kernel = checker->kernel;
    checker->roles = roles_find(checker->arena, kernel);
    checker->is_update = NEW(checker->arena, bool, kernel->code.count);
    bool has_narrow_access = false, has_cas = false;
    for (int pc = 0; pc < kernel->code.count; pc++) {
        const Instruction *access = &kernel->code.items[pc];
        const Form *form = &access->form;
        if (!is_access(access) || form->space == SPACE_PARAM || form->space == SPACE_LOCAL)
            continue;
        Space space = access->array >= 0     ? kernel->symbols.list.items[access->array].space
                      : checker->extents[pc] ? checker->extents[pc]->space
                                             : form->space;
        checker->checks_atomics |= checker->roles[pc] > ROLE_GUESS || form->within_block;
        checker->spins_in_shared |= checker->roles[pc] == ROLE_SPIN &&
                                    form->order == ORDER_VOLATILE && space == SPACE_SHARED;
        has_narrow_access |= type_bytes(form->type) < (int)sizeof(uint32_t);
        has_cas |= is_cas(access);
    }
    checker->may_swap_bytes = has_narrow_access && has_cas;
}

void check_races(Checker *checker, const Access *access) {
    bool atomic = is_atomic(checker, access);
    if (checker->block->now >= last_time(checker) ||
        (!atomic && checker->roles[checker->pc] == ROLE_GUESS) ||
        (access->space == SPACE_SHARED && defer_read(checker, access, !atomic && !access->stores)))
        return;
    if (atomic)
        check_atomic(checker, access);
    else if (checker->op->instruction->opcode == OP_cp_async && access->stores)
        start_copies(checker, access);
    else if (access->stores && access->space == SPACE_GLOBAL && access->unchanged &&
             checker->op->instruction->in_library)
        check_changing_lanes(checker, *access);
    else
        check_plain_access(checker, access);
}

static void complete_copy(Checker *checker, const PendingCopy *copy) {
    ShadowPage *page = page_at(checker, SPACE_SHARED, copy->address);
    Stamp pending = stamp_of(checker, last_time(checker), copy->pc, copy->lane);
    uint32_t offset = copy->address % PAGE_BYTES;
    for (uint32_t cell = offset >> page->shift; cell < (offset + copy->bytes) >> page->shift;
         cell++)
        for (Stamp **stamps = page->stamps[PLAIN_WRITE];
             stamps < page->stamps[PLAIN_WRITE] + 2 && *stamps; stamps++)
            if ((*stamps)[cell] == pending)
                (*stamps)[cell] = stamp_of(checker, checker->block->now, copy->pc, copy->lane);
}

void complete_copies(Checker *checker, Set lanes, int newest) {
    WarpWatch *watch = checker->watch;
    int kept = 0;
    EACH (const PendingCopy, copy, watch->copies) {
        if (has_bit(lanes, copy->lane) && (int64_t)watch->groups[copy->lane] - copy->group > newest)
            complete_copy(checker, copy);
        else
            watch->copies.items[kept++] = *copy;
    }
    watch->copies.count = kept;
}
