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

static const Set CONFLICTS[ACCESS_KINDS] = {[PLAIN_READ] = 1 << PLAIN_WRITE | 1 << ATOMIC_WRITE,
                                            [PLAIN_WRITE] = (1 << ACCESS_KINDS) - 1,
                                            [ATOMIC_READ] = 1 << PLAIN_WRITE,
                                            [ATOMIC_WRITE] = 1 << PLAIN_READ | 1 << PLAIN_WRITE};

/* That of a copy which is still on its way: nothing is ordered after it. */
static LogicalTime last_time(const Checker *checker) {
    return UINT64_MAX >> (checker->thread_bits + checker->pc_bits);
}

static Epoch epoch_of(const Checker *checker, LogicalTime time, int pc, int lane) {
    return (time << checker->pc_bits | (Epoch)pc) << checker->thread_bits |
           checker_thread(checker, lane);
}

static ThreadId epoch_thread(const Checker *checker, Epoch epoch) {
    return epoch & first_bits(checker->thread_bits);
}

/* A block's shared memory still has the stamps of the block before. */
INLINE bool is_ordered_or_stale(const Checker *checker, StateSpace space, int lane, Epoch epoch) {
    ThreadId thread = epoch_thread(checker, epoch);
    return !epoch ||
           (space == SPACE_SHARED && (int64_t)(thread >> SCOPE_BLOCK) != checker->block->index) ||
           order_happens_before(checker, lane, thread,
                                epoch >> (checker->thread_bits + checker->pc_bits));
}

static int epoch_pc(const Checker *checker, Epoch epoch) {
    return (int)(epoch >> checker->thread_bits & first_bits(checker->pc_bits));
}

/* The size, as a power of two, of the smallest aligned group that holds both threads. */
static int distance(const Checker *checker, Epoch a, Epoch b) {
    ThreadId apart = epoch_thread(checker, a ^ b);
    return apart ? highest_bit(apart) + 1 : 0;
}

INLINE void record_epoch(Checker *checker, ShadowPage *page, AccessKind kind, int cell,
                         StateSpace space, int lane, Epoch epoch) {
    Epoch **epochs = page->epochs[kind];
    int slot = epochs[0] && !is_ordered_or_stale(checker, space, lane, epochs[0][cell]);
    if (slot && epochs[1] && !is_ordered_or_stale(checker, space, lane, epochs[1][cell]))
        slot = distance(checker, epochs[0][cell], epoch) >=
               distance(checker, epochs[0][cell], epochs[1][cell]);
    if (!epochs[slot])
        epochs[slot] = NEW(checker->arena, Epoch, PAGE_BYTES >> page->shift);
    epochs[slot][cell] = epoch;
    page->kinds |= bit(kind);
}

/* The other thread may be an earlier lane of this very store. */
static bool stores_the_same(const Checker *checker, const Access *access, int lane,
                            ThreadId other) {
    const Op *op = checker->op;
    int beside = (int)(other & first_bits(SCOPE_WARP)),
        size = type_bytes(op->instruction->modifiers.type);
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

static bool is_cas(const Instruction *instruction) {
    return instruction->opcode == OP_atom && instruction->modifiers.mode == REDUCE_CAS;
}

/* An atomic on a byte starts with an atomic read of its whole word. In a debugging build, the code
 * does not show that this read is a guess. */
static bool reads_around_byte(const Checker *checker, RaceAccess read, RaceAccess write) {
    const Instruction *code = checker->kernel->code.items;
    return checker->may_swap_bytes && read.kind == ATOMIC_READ &&
           type_bytes(code[read.pc].modifiers.type) > type_bytes(code[write.pc].modifiers.type);
}

static void report(Checker *checker, const Access *access, int lane, AccessKind kind, Epoch earlier,
                   AccessKind earlier_kind, uint64_t address, RaceCause cause) {
    bool is_pending = earlier >> (checker->thread_bits + checker->pc_bits) == last_time(checker);
    ThreadId thread = checker_thread(checker, lane), other = epoch_thread(checker, earlier);
    Race race = {
        .earlier = {.thread = other, .pc = epoch_pc(checker, earlier), .kind = earlier_kind},
        .later = {.thread = thread, .pc = checker->pc, .kind = kind},
        .cause = is_pending ? RACE_PENDING_COPY : cause,
        .distance =
            1 + ((thread ^ other) >> SCOPE_WARP != 0) + ((thread ^ other) >> SCOPE_BLOCK != 0),
        .has_two_writers = kind == earlier_kind};
    if (is_library_storage_race(checker, access->space, race) ||
        reads_around_byte(checker, race.earlier, race.later) ||
        reads_around_byte(checker, race.later, race.earlier))
        return;
    bool is_harmless = race.has_two_writers && kind == PLAIN_WRITE &&
                       stores_the_same(checker, access, lane, other);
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

/* Whether the warp at hand has a volatile or relaxed read of the cell. */
static bool has_read(const Checker *checker, const ShadowPage *page, int cell) {
    for (Epoch *const *epochs = page->epochs[ATOMIC_READ];
         epochs < page->epochs[ATOMIC_READ] + 2 && *epochs; epochs++)
        if ((*epochs)[cell] &&
            distance(checker, (*epochs)[cell], checker_thread(checker, 0)) <= SCOPE_WARP)
            return true;
    return false;
}

static RaceCause cause_among_atomics(const Checker *checker, Epoch earlier) {
    const Instruction *code = checker->kernel->code.items;
    int pc = epoch_pc(checker, earlier);
    if (checker->is_update[pc] || checker->is_update[checker->pc])
        return RACE_LOST_UPDATE;
    return (code[pc].modifiers.cta_scope || code[checker->pc].modifiers.cta_scope) &&
                   distance(checker, earlier, checker_thread(checker, 0)) > SCOPE_BLOCK
               ? RACE_NARROW_SCOPE
               : RACE_UNORDERED;
}

/* A volatile read that neither waits nor tests is of data, and races with an update of that data.
 */
static bool reads_volatile_data(const Checker *checker, int pc) {
    return checker->kernel->code.items[pc].modifiers.order == ORDER_VOLATILE &&
           checker->roles[pc] == ROLE_NONE;
}

static void check_volatile_data(Checker *checker, const Access *access, int lane,
                                const ShadowPage *page, int cell, uint64_t address) {
    AccessKind kind = access->stores ? ATOMIC_WRITE : ATOMIC_READ,
               other = access->stores ? ATOMIC_READ : ATOMIC_WRITE;
    for (int slot = 0; slot < 2 && page->epochs[other][slot]; slot++) {
        Epoch earlier = page->epochs[other][slot][cell];
        int store = access->stores ? checker->pc : epoch_pc(checker, earlier),
            load = access->stores ? epoch_pc(checker, earlier) : checker->pc;
        if (checker->is_update[store] && checker->roles[store] == ROLE_UPDATE &&
            reads_volatile_data(checker, load) &&
            !is_ordered_or_stale(checker, access->space, lane, earlier))
            report(checker, access, lane, kind, earlier, other, address, RACE_UNORDERED);
    }
}

/* Two atomic writes race only if one of them is not as atomic as it needs to be. A thread that
 * draws a ticket or waits for a value has seen all earlier ones, so their stamps can go. */
static void meet_atomic_writes(Checker *checker, const Access *access, int lane, ShadowPage *page,
                               int cell, uint64_t address) {
    SyncRole role = checker->roles[checker->pc];
    if (role >= ROLE_UPDATE && has_read(checker, page, cell))
        checker->is_update[checker->pc] = true;
    check_volatile_data(checker, access, lane, page, cell, address);
    for (Epoch **epochs = page->epochs[ATOMIC_WRITE];
         epochs < page->epochs[ATOMIC_WRITE] + 2 && *epochs; epochs++) {
        Epoch earlier = (*epochs)[cell];
        RaceCause cause = access->stores ? cause_among_atomics(checker, earlier) : RACE_UNORDERED;
        if (cause != RACE_UNORDERED &&
            !is_ordered_or_stale(checker, access->space, lane, earlier) &&
            !(role == ROLE_RANKED_UPDATE &&
              stores_the_same(checker, access, lane, epoch_thread(checker, earlier))))
            report(checker, access, lane, ATOMIC_WRITE, earlier, ATOMIC_WRITE, address, cause);
        if (role == ROLE_TICKET || role == ROLE_SPIN)
            (*epochs)[cell] = 0;
    }
}

INLINE void check_bytes(Checker *checker, const Access *access, int lane, AccessKind kind,
                        Epoch epoch, uint64_t address, int bytes) {
    ShadowPage *page = shadow_page_at(checker, access->space, address);
    int shift = lowest_bit(address | (Set)bytes | WIDEST_CELL);
    if (shift < page->shift || page->is_per_warp || !page->kinds)
        shadow_refine(checker, page, shift);
    int offset = (int)(address % PAGE_BYTES), end = MIN(offset + bytes, PAGE_BYTES) >> page->shift;
    for (int cell = offset >> page->shift; cell < end; cell++) {
        uint64_t start = address - offset + ((uint64_t)cell << page->shift);
        EACH_BIT (other, page->kinds & CONFLICTS[kind])
            for (Epoch **epochs = page->epochs[other]; epochs < page->epochs[other] + 2 && *epochs;
                 epochs++)
                if (!is_ordered_or_stale(checker, access->space, lane, (*epochs)[cell]))
                    report(checker, access, lane, kind, (*epochs)[cell], (AccessKind)other, start,
                           RACE_UNORDERED);
        if (kind >= ATOMIC_READ && checker->checks_atomics)
            meet_atomic_writes(checker, access, lane, page, cell, start);
        record_epoch(checker, page, kind, cell, access->space, lane, epoch);
    }
}

INLINE void check_lane(Checker *checker, const Access *access, int lane, AccessKind kind,
                       Epoch epoch) {
    check_bytes(checker, access, lane, kind, epoch, access->address[lane], access->bytes);
}

static bool swaps_bytes(const Checker *checker) {
    return checker->may_swap_bytes && is_cas(checker->op->instruction);
}

void races_step(Checker *checker) {
    EACH_BIT (lane, swaps_bytes(checker) ? checker->warp->top.lanes : 0)
        checker->swapped[lane] = warp_read_lane(checker->warp, checker->op->sources[1], lane) ^
                                 warp_read_lane(checker->warp, checker->op->sources[2], lane);
}

/* An atomic on a byte is a CAS on its word, which leaves the other bytes to their owners. */
static void check_swapped_bytes(Checker *checker, const Access *access, int lane, Epoch epoch) {
    uint64_t changes = checker->swapped[lane];
    for (int i = 0; i < access->bytes; i++)
        if (changes >> 8 * i & UINT8_MAX)
            check_bytes(checker, access, lane, ATOMIC_WRITE, epoch, access->address[lane] + i, 1);
}

/* In shared memory, volatile makes an access atomic only in a kernel that waits on such a flag.
 * Otherwise it is the old way to lean on lockstep. A bulk copy is atomic only at its mbarrier. */
static bool is_atomic(const Checker *checker, const Access *access) {
    const Op *op = checker->op;
    if (op->instruction->opcode == OP_cp_async_bulk)
        return access->bytes != BULK_ALIGNMENT;
    return (access->loads && access->stores) || (op->effects & MBARRIER) ||
           checker->roles[checker->pc] == ROLE_PRETEST ||
           op->instruction->modifiers.order >=
               (access->space == SPACE_GLOBAL || checker->spins_in_shared ? ORDER_VOLATILE
                                                                          : ORDER_RELAXED);
}

/* False if it takes a look at each lane: to learn what that knows, or to report its race. */
static bool check_whole_warp(Checker *checker, const Access *access, AccessKind kind) {
    int shift = lowest_bit((Set)access->bytes) + ROW_BITS;
    if (!access->consecutive || access->lanes != UINT32_MAX || access->bytes > WIDEST_CELL ||
        access->lowest % bit(shift) || checker->warp_shadow->lanes_with_clocks ||
        checker->block->common.clocks[HAPPENS_BEFORE])
        return false;
    ShadowPage *page = shadow_page_at(checker, access->space, access->lowest);
    if (!page->kinds)
        *page = (ShadowPage){shift, .is_per_warp = true};
    if (!page->is_per_warp || page->shift != shift)
        return false;
    int cell = (int)(access->lowest % PAGE_BYTES) >> shift;
    EACH_BIT (other, page->kinds & CONFLICTS[kind])
        for (Epoch **epochs = page->epochs[other]; epochs < page->epochs[other] + 2 && *epochs;
             epochs++)
            if (!is_ordered_or_stale(checker, access->space, 0, (*epochs)[cell]))
                return false;
    record_epoch(checker, page, kind, cell, access->space, 0,
                 epoch_of(checker, checker->block->now, checker->pc, 0));
    return true;
}

void races_check_plain_access(Checker *checker, const Access *access) {
    AccessKind kind = access->stores ? PLAIN_WRITE : PLAIN_READ;
    if (check_whole_warp(checker, access, kind))
        return;
    /* Of the lanes in a row that read one word and know the same, the outer two stand for all. */
    bool may_skip = kind == PLAIN_READ && !checker->warp_shadow->lanes_with_clocks;
    uint64_t last = UINT64_MAX;
    Epoch epoch = epoch_of(checker, checker->block->now, checker->pc, 0);
    EACH_BIT (lane, access->lanes) {
        uint64_t address = access->address[lane];
        Set later = access->lanes >> lane >> 1;
        if (!may_skip || address != last || !later ||
            address != access->address[lane + 1 + lowest_bit(later)])
            check_lane(checker, access, lane, kind, epoch + lane);
        last = address;
    }
}

static void check_atomic(Checker *checker, const Access *access) {
    bool has_epochs =
             !(checker->op->effects & MBARRIER) && checker->roles[checker->pc] != ROLE_GUESS,
         is_by_bytes = swaps_bytes(checker);
    EACH_BIT (lane, access->lanes) {
        if (access->loads)
            order_acquire(checker, access, lane);
        Epoch epoch = epoch_of(checker, checker->block->now, checker->pc, lane);
        if (is_by_bytes)
            check_swapped_bytes(checker, access, lane, epoch);
        else if (has_epochs)
            check_lane(checker, access, lane, access->stores ? ATOMIC_WRITE : ATOMIC_READ, epoch);
        if (access->stores)
            order_release(checker, access, lane);
    }
}

static void start_copies(Checker *checker, const Access *access) {
    WarpShadow *warp_shadow = checker->warp_shadow;
    EACH_BIT (lane, access->lanes) {
        check_lane(checker, access, lane, PLAIN_WRITE,
                   epoch_of(checker, last_time(checker), checker->pc, lane));
        *APPEND(checker->arena, warp_shadow->copies) =
            (PendingCopy){(uint32_t)access->address[lane], warp_shadow->groups[lane], checker->pc,
                          (uint8_t)lane, (uint8_t)access->bytes};
    }
}

/* A library that compacts an array in place stores the first elements onto themselves, while other
 * blocks read them. */
static void check_changing_lanes(Checker *checker, Access access) {
    access.lanes &= ~access.unchanged;
    races_check_plain_access(checker, &access);
}

void races_start(Checker *checker) {
    const Kernel *kernel = checker->kernel;
    checker->roles = roles_find(checker->arena, kernel);
    checker->is_update = NEW(checker->arena, bool, kernel->code.count);
    bool has_narrow_access = false, has_cas = false;
    for (int pc = 0; pc < kernel->code.count; pc++) {
        const Instruction *access = &kernel->code.items[pc];
        const Modifiers *modifiers = &access->modifiers;
        if (!is_access(access) || modifiers->space == SPACE_PARAM ||
            modifiers->space == SPACE_LOCAL)
            continue;
        StateSpace space = access->array >= 0     ? kernel->symbols.list.items[access->array].space
                           : checker->extents[pc] ? checker->extents[pc]->space
                                                  : modifiers->space;
        checker->checks_atomics |= checker->roles[pc] > ROLE_PRETEST || modifiers->cta_scope;
        checker->spins_in_shared |= checker->roles[pc] == ROLE_SPIN &&
                                    modifiers->order == ORDER_VOLATILE && space == SPACE_SHARED;
        has_narrow_access |= type_bytes(modifiers->type) < (int)sizeof(uint32_t);
        has_cas |= is_cas(access);
    }
    checker->may_swap_bytes = has_narrow_access && has_cas;
}

void races_check_access(Checker *checker, const Access *access) {
    bool atomic = is_atomic(checker, access);
    if (checker->block->now >= last_time(checker) ||
        (!atomic && checker->roles[checker->pc] == ROLE_GUESS) ||
        (access->space == SPACE_SHARED &&
         deferred_reads_add(checker, access, !atomic && !access->stores)))
        return;
    if (atomic)
        check_atomic(checker, access);
    else if (checker->op->instruction->opcode == OP_cp_async && access->stores)
        start_copies(checker, access);
    else if (access->stores && access->space == SPACE_GLOBAL && access->unchanged &&
             checker->op->instruction->in_library)
        check_changing_lanes(checker, *access);
    else
        races_check_plain_access(checker, access);
}

static void complete_copy(Checker *checker, const PendingCopy *copy) {
    ShadowPage *page = shadow_page_at(checker, SPACE_SHARED, copy->address);
    Epoch pending = epoch_of(checker, last_time(checker), copy->pc, copy->lane);
    uint32_t offset = copy->address % PAGE_BYTES;
    for (uint32_t cell = offset >> page->shift; cell < (offset + copy->bytes) >> page->shift;
         cell++)
        for (Epoch **epochs = page->epochs[PLAIN_WRITE];
             epochs < page->epochs[PLAIN_WRITE] + 2 && *epochs; epochs++)
            if ((*epochs)[cell] == pending)
                (*epochs)[cell] = epoch_of(checker, checker->block->now, copy->pc, copy->lane);
}

void races_complete_copies(Checker *checker, Set lanes, int newest) {
    WarpShadow *warp_shadow = checker->warp_shadow;
    int kept = 0;
    EACH (const PendingCopy, copy, warp_shadow->copies) {
        if (has_bit(lanes, copy->lane) &&
            (int64_t)warp_shadow->groups[copy->lane] - copy->group > newest)
            complete_copy(checker, copy);
        else
            warp_shadow->copies.items[kept++] = *copy;
    }
    warp_shadow->copies.count = kept;
}
