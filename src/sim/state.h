/* The inside of a run. All that changes lies in two blocks of memory, `state` and `global`, so a
 * checkpoint is a copy. The few pointers in them, which spare the inner loop its arithmetic, lead
 * to fixed places in the same run. */
#pragma once

#include "sim/cache.h"
#include "sim/calendar.h"
#include "sim/code.h"
#include "sim/sim.h"

/* Lanes of a warp that run together, up to the place where they wait for others. */
typedef struct {
    int32_t pc, rejoin;
    Set lanes;
} Path;

/* What a warp can wait for, in the order of the states. */
typedef enum { WAIT_HELD, WAIT_MEMORY, WAIT_SHARED, WAIT_RESULT, WAIT_COUNT } Wait;

/* A scoreboard entry: the cycle in which a register is usable, times WAIT_COUNT, plus its Wait. */
typedef uint64_t Pending;

typedef struct {
    _Alignas(64) Path path;  /* the one that runs; `depth` more are on its stack */
    Cycle since;             /* the first cycle that the counters do not yet hold */
    Cycle until[WAIT_COUNT]; /* when each wait before the next instruction ends, rising */
    int32_t last_pc;
    uint8_t depth;
    uint8_t home; /* its scheduler, if warps are partitioned */
    WarpState held_by;
    bool has_arrivals;        /* whether `at_barrier` has lanes, without a look that far */
    Cycle latest[WAIT_COUNT]; /* of all its results; for WAIT_HELD, of its holds on units */
    Frame frames[MAX_LANES / ROW_LANES];
    Set all_lanes;
    Set at_barrier;
    Set parked, excused;  /* lanes that wait for the members of a .sync, and that need not */
    uint8_t place, index; /* its block's place in the SM, and its number in the block */
    Pending scoreboard[]; /* its rows follow */
} Warp;

/* What shows that a warp goes round a loop to no effect. */
typedef struct {
    int64_t changes, rounds, rounds_apart;
    uint64_t saved_hash, polled, last_polled;
    Cycle saved_at;
    Set looped, stuck, yielded;
    bool spinning;
} Loop;

typedef enum { PLACE_FREE, PLACE_RUNNING, PLACE_TURNING_OVER } PlaceState;

/* Room for one block. Place p has the warp slots from p times the warps in a block. */
typedef struct {
    PlaceState state;
    int running; /* warps that have instructions left and are not at the barrier */
    Set waiting; /* slots at the barrier */
    int64_t block;
    Cycle ends;        /* the end of its state, once that is known */
    Cycle released;    /* the last barrier */
    int votes, voters; /* for bar.red */
} Place;

typedef struct {
    Cycle next_issue;
    Set favourite;
    int last_slot;
} Scheduler;

typedef struct {
    _Alignas(64) Set awake; /* slots that wait for nothing but a unit and a scheduler */
    Set ready, issued;      /* in the cycle `visited` */
    Cycle visited;
    int lead, block_count;
    uint8_t *warps;
    Scheduler *schedulers;
    /* For each pool: when it has a free instance, and the slots whose next instruction can use it.
     */
    Cycle *pool_free;
    Set *wants;
    uint8_t by_age[MAX_WARPS]; /* places */
    Calendar wakes;
    Set resident, free_places;
    Cycle next_start, busy_since;
} Sm;

typedef struct {
    Cycle cycle;
    int64_t used;
} Queue;
typedef struct {
    Cycle free_at;
    bool wrote;
} DramBank;

enum { SM_GROUPS = MAX_SMS / 64 };

typedef struct {
    Cycle now; /* the first cycle that has not run */
    Outcome outcome;
    int64_t blocks_started, blocks_done;
    Cycle next_start;  /* when a waiting block may next find room */
    Cycle memory_idle; /* when the queues are empty */
    int64_t changes;   /* stores that changed memory */
    int suspect;       /* the SM that last showed that there is no deadlock */
    Queue l2_queue, dram_queue;
    Counters counters;
    Set roomy[SM_GROUPS];
    Calendar visits[SM_GROUPS], departures[SM_GROUPS];
    Phrase message;
    int stopped_at;
} Gpu;

/* The instances of one unit that one owner, a scheduler or the SM, has form a pool. */
typedef struct {
    int unit, first_pool, pool_step, first_instance, count;
    int64_t hold;
} Choice;

/* The units of a class. One with none gets an extra pool, which is never held. */
typedef struct Route {
    int count;
    bool has_one_pool; /* for any one warp */
    int64_t latency;
    Choice choices[MAX_UNITS];
} Route;

/* Pools are looked at in groups of this many, as vectors. */
enum { POOL_GROUP = 4 };

typedef struct {
    uint32_t begin, end;
} Extent;

struct Sim {
    const Launch *launch;
    Machine machine;
    Arena arena;
    Code code;
    Observer observer;

    int sm_groups, places, block_warps, slots, halves; /* places and slots in each SM */
    int pools, instances;                              /* in each SM */
    int64_t blocks, max_instructions, shared_bytes, local_bytes;
    size_t warp_bytes, rows_offset, block_bytes, shared_offset;
    Choice plans[MAX_UNITS + 1];
    Route routes[CLASS_COUNT];
    Set served[MAX_SCHEDULERS]; /* the slots that each scheduler may take */
    Row *constants, *thread_rows;
    uint8_t *first_shared;
    Extent *extents; /* for each page of global memory, of the array that lies in it */
    CacheShape l1, l2;
    int sector_shift, line_shift;
    bool overflows_cache; /* of the host, by a rough guess */

    uint8_t *state;
    size_t state_bytes;
    Gpu *gpu;
    Sm *sms;
    Scheduler *schedulers;
    Cycle *pool_free;
    Set *wants;
    Cycle *instance_free; /* used only by pools of several instances */
    Place *block_places;
    uint8_t *warps;
    Loop *loops;
    Path *stacks;
    uint8_t *block_data; /* for each place, its special rows and then its shared memory */
    uint8_t *local;
    LineCounts *lines;
    CacheLine *l1_lines, *l2_lines;
    DramBank *dram_banks;

    uint8_t *global;
    bool *written_pages;
};

/* A warp by all its names, in the cycle that is running. */
typedef struct {
    Sim *sim;
    Sm *sm;
    Warp *warp;
    int sm_index, slot;

    Cycle now;
} Seat;

INLINE Warp *warp_at(const Sim *sim, const Sm *sm, int slot) {
    return (Warp *)(sm->warps + slot * sim->warp_bytes);
}

INLINE Seat seat_at(const Sim *sim, int sm, int slot, Cycle now) {
    return (Seat){(Sim *)sim, &sim->sms[sm], warp_at(sim, &sim->sms[sm], slot), sm, slot, now};
}

/* Among the slots of all SMs. */
INLINE size_t warp_id(const Seat *seat) {
    return (size_t)seat->sm_index * seat->sim->slots + seat->slot;
}
INLINE Loop *loop_of(const Seat *seat) {
    return &seat->sim->loops[warp_id(seat)];
}
INLINE int pool_of(const Choice *choice, int scheduler) {
    return choice->first_pool + choice->pool_step * scheduler;
}

INLINE size_t place_id(const Seat *seat) {
    return (size_t)seat->sm_index * seat->sim->places + seat->warp->place;
}
INLINE Place *place_of(const Seat *seat) {
    return &seat->sim->block_places[place_id(seat)];
}
INLINE Set place_slots(const Sim *sim, int place) {
    return first_bits(sim->block_warps) << place * sim->block_warps;
}
INLINE Path *stack_of(const Seat *seat) {
    return seat->sim->stacks + warp_id(seat) * (2 * seat->sim->machine.warp_size + 2);
}
INLINE uint8_t *shared_of(const Seat *seat) {
    return (uint8_t *)seat->warp->frames[0].banks[BANK_BLOCK] + seat->sim->shared_offset;
}
INLINE bool has_instructions(const Seat *seat) {
    return seat->warp->path.pc < seat->sim->code.length;
}
INLINE int64_t thread_of(const Seat *seat, int lane) {
    return seat->warp->index * seat->sim->machine.warp_size + lane;
}

INLINE uint32_t half_of(Set lanes, int half) {
    return (uint32_t)(lanes >> ROW_LANES * half);
}

INLINE uint64_t lane_value(const Seat *seat, Storage storage, int lane) {
    const Frame *frame = &seat->warp->frames[lane / ROW_LANES];
    return read_lane(frame, storage, lane % ROW_LANES);
}

INLINE void set_lane_value(const Seat *seat, Storage storage, int lane, uint64_t value) {
    const Frame *frame = &seat->warp->frames[lane / ROW_LANES];
    write_lane(frame, storage, lane % ROW_LANES, value);
}

/* The lanes in which one of the instruction's reads, a predicate, is true. */
INLINE Set true_lanes(const Seat *seat, const Op *op, int read) {
    Set lanes = 0;
    for (int half = 0; half < seat->sim->halves; half++) {
        const Frame *frame = &seat->warp->frames[half];
        const Row *row = row_at(frame, op->reads[read].low);
        uint32_t found = 0;
        for (int lane = 0; lane < ROW_LANES; lane++)
            found |= LANE_BIT[lane] & -(uint32_t)(row->lane[lane] != 0);
        lanes |= (Set)found << ROW_LANES * half;
    }
    return has_bit(op->negated, read) ? ~lanes : lanes;
}

/* Ends the run, and starts its message with the thread and the line. */
void stop_run(const Seat *seat, Outcome outcome, int lane, int pc, const char *format, ...)
    PRINTF(5) __attribute__((cold));
