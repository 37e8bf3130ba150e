/* Read-only queries of a timed run, as it stands after the cycle sim_cycle(). */
#pragma once

#include "timing/sim.h"

typedef struct {
    WarpState state;
    Cycle until; /* the state lasts at least until this cycle; NEVER if the end is unknown */
} WarpStatus;

typedef struct {
    bool resident, has_instructions;
    WarpStatus status;
    int64_t block;
    Cycle last_issue;
    int index; /* in its block */
    int pc, last_pc;
    Bitmask lanes, all_lanes, live_lanes;
} WarpInfo;

/* One entry of a warp's SIMT stack. `lanes` stand at `pc`, and `awaited` are the lanes that they
 * wait for there. */
typedef struct {
    int pc, reconvergence_pc;
    Bitmask lanes, awaited;
    bool at_barrier;
} SimtEntryInfo;

typedef struct {
    enum { BLOCK_NONE, BLOCK_RUNNING, BLOCK_TURNOVER } state;
    int64_t block;
    Bitmask slots, at_barrier;
    Cycle until;
} BlockInfo;

typedef struct {
    int number;
    int arrived, expected; /* in warps; `expected` is 0 if the barrier waits for the whole block */
    Bitmask absent; /* the slots of the block's warps that have neither finished nor arrived */
} BarrierInfo;

enum { MAX_SIMT_ENTRY_INFOS = 2 * MAX_LANES + 2 };

/* The slots for warps and for blocks that this launch can use in each SM. */
int sim_warp_slots(const Sim *sim);
int sim_block_slots(const Sim *sim);
int64_t sim_blocks_started(const Sim *sim);
/* Fills a status for each slot, and returns the first cycle in which any of them can change. */
Cycle sim_statuses(const Sim *sim, int sm, WarpStatus *statuses);
WarpInfo sim_warp(const Sim *sim, int sm, int slot);
/* The warp's registers and SIMT stack, or null if the slot is empty. */
const Warp *sim_warp_state(const Sim *sim, int sm, int slot);
/* For a warp that waits at a barrier which is not yet full. */
BarrierInfo sim_barrier(const Sim *sim, int sm, int slot);
/* The lanes that have not exited, and all lanes that the warp has. An observer may ask for these
 * during an event. */
Bitmask sim_live_lanes(const Sim *sim, int sm, int slot);
Bitmask sim_all_lanes(const Sim *sim, int sm, int slot);
/* Fills in the warp's SIMT stack, the running entry first, and returns the number of entries. */
int sim_simt_stack(const Sim *sim, int sm, int slot, SimtEntryInfo *entries);
BlockInfo sim_block(const Sim *sim, int sm, int block_slot);
/* The index of the SM's oldest resident block for age 0, of the next for age 1, and so on; or -1.
 */
int64_t sim_block_by_age(const Sim *sim, int sm, int age);
/* The shared memory of a block slot, or null if no block has used the slot yet. */
const uint8_t *sim_shared(const Sim *sim, int sm, int block_slot);

/* What kind of result a register waits for and until when, or STATE_NONE. */
WarpStatus sim_register_status(const Sim *sim, int sm, int slot, int reg);
uint64_t sim_register(const Sim *sim, int sm, int slot, int reg, int lane);
/* Whether the register shares its storage with others. Its value is then valid only in the lanes in
 * which it is live. */
bool sim_shares_storage(const Sim *sim, int reg);

Cycle sim_next_issue(const Sim *sim, int sm, int scheduler);
/* When a pipe that could take the warp's next instruction is next free, and which pipe that is. */
Cycle sim_pipe_free_at(const Sim *sim, int sm, int slot, int *pipe);
/* The bytes that wait in the queue to L2 or to DRAM. */
int64_t sim_queued_bytes(const Sim *sim, MemoryLevel level);
/* The first cycle that has not run and in which the queues of memory are empty. */
Cycle sim_drained_at(const Sim *sim);
/* Once all blocks are done, the cycles that memory still needs for their stores. Until then, 0. */
int64_t sim_drain_cycles(const Sim *sim);
