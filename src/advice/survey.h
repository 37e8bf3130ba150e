/* Watches a timed run of a few blocks, to learn what the counts of a launch do not tell: which
 * array an instruction uses and with what stride, how often it reads the same word, which branch
 * has turned its lanes off, and what the busiest warp of a block does. */
#pragma once

#include "base/int_map.h"
#include "timing/sim.h"

/* What the survey has seen of one instruction. */
typedef struct {
    int64_t issued;
    int64_t by_busiest; /* of those issues, by the warp of each block that issued the most in all */

    StateSpace space; /* of its first access, with that access's address */
    uint64_t address;
    int64_t requests;
    int64_t uniform;  /* requests whose lanes all had one address */
    int64_t adjacent; /* requests whose first two lanes had neighbouring elements */
    int64_t in_order; /* requests whose lanes had neighbouring elements, but for idle lanes */
    int64_t strided;  /* requests whose lanes were a fixed distance apart, with gaps between them */
    uint64_t stride;  /* the latest such distance, in bytes */
    /* The words that its loads or atomics asked for, and those that nothing had asked for before.
     * Loads are counted in the first block only. */
    int64_t words, fresh_words;

    int64_t idle_lanes;  /* summed over its issues */
    Bitmask split_warps; /* the warps of a block that have issued it with idle lanes */
    int cause;           /* the pc of the branch or the comparison that turned those lanes off */
} Observation;

typedef struct SurveyedSlot SurveyedSlot;

typedef struct {
    Observation *of; /* by pc */
    int64_t instructions, blocks;
    int64_t shared_bytes; /* up to the highest byte of shared memory that was used */

    Observer observer;
    const Launch *launch;
    SurveyedSlot *slots; /* MAX_WARPS for each SM */
    int slot_count;
    int64_t first_block;
    IntMap seen_words;
} Survey;

/* An empty survey, which is ready to observe a run on so many SMs. */
Survey *survey_new(Arena *arena, const Launch *launch, int sms);
/* Counts the blocks that were still running when the run was stopped. */
void survey_finish(Survey *survey);
/* The distance between most neighbouring lanes of the access, or 0 if they have no such distance or
 * no gaps between them. */
uint64_t access_stride(const Access *access);
