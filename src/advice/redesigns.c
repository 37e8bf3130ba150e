#include "advice/redesigns.h"

#include "advice/array_names.h"
#include "advice/limits.h"
#include "advice/memory_flaws.h"
#include "simt/memory/bank_conflicts.h"

#include <math.h>

/* A block must read each word so many times for sharing to pay. */
enum { LEAST_REUSE = 4 };
/* The words that one load of shared memory can fetch for a thread. */
enum { VECTOR_WORDS = 4 };

static bool is_plain_load(Inquiry *inquiry, int pc) {
    const Instruction *instruction = &inquiry->kernel->code.items[pc];
    return instruction->opcode == OP_ld && !is_volatile(&instruction->modifiers) &&
           !inquiry->lines[pc].local_requests && !access_is_wasteful(inquiry, pc);
}

static double reuse_waste(Inquiry *inquiry, int pc, int64_t requests, int64_t all_requests) {
    if (!requests || !is_plain_load(inquiry, pc))
        return 0;
    const Observation *seen = inquiry_seen(inquiry, pc);
    return seen->words && seen->words >= LEAST_REUSE * seen->fresh_words
               ? (double)requests / (double)all_requests
               : 0;
}

static int64_t all_requests(const Inquiry *inquiry) {
    const Counters *counters = &inquiry->finished->totals->counters;
    return counters->global_requests + counters->shared_requests;
}

static double global_reuse_waste(Inquiry *inquiry, int pc) {
    return reuse_waste(inquiry, pc, inquiry->lines[pc].global_requests, all_requests(inquiry));
}

static double shared_reuse_waste(Inquiry *inquiry, int pc) {
    return reuse_waste(inquiry, pc, inquiry->lines[pc].shared_requests, all_requests(inquiry));
}

/* All of shared memory counts as one array. */
static bool loads_suspects_array(Inquiry *inquiry, const Suspects *suspects, int pc) {
    const Memory *memory = inquiry->finished->memory;
    const Observation *seen = inquiry_seen(inquiry, pc);
    if (!seen->words || inquiry->kernel->code.items[pc].opcode != OP_ld)
        return false;
    EACH (const int, suspect, suspects->pcs) {
        const Observation *other = inquiry_seen(inquiry, *suspect);
        if (seen->space == other->space &&
            (seen->space == SPACE_SHARED ||
             memory_nearest(memory, seen->address) == memory_nearest(memory, other->address)))
            return true;
    }
    return false;
}

/* The load that first asks for a word has no reuse, and so is no suspect. It counts all the same.
 */
static double reuse_of(Inquiry *inquiry, const Suspects *suspects) {
    int64_t words = 0, fresh = 0;
    for (int pc = 0; pc < inquiry->kernel->code.count; pc++)
        if (loads_suspects_array(inquiry, suspects, pc)) {
            words += inquiry_seen(inquiry, pc)->words;
            fresh += inquiry_seen(inquiry, pc)->fresh_words;
        }
    return (double)words / (double)MAX(fresh, 1);
}

/* Each thread copies the whole tile, if all lanes store to one shared word on the line of the load.
 */
static bool every_thread_copies(Inquiry *inquiry, int load) {
    const Instruction *code = inquiry->kernel->code.items;
    for (int pc = 0; pc < inquiry->kernel->code.count; pc++) {
        const Observation *seen = inquiry_seen(inquiry, pc);
        if (code[pc].opcode == OP_st && seen->space == SPACE_SHARED && seen->requests &&
            seen->uniform == seen->requests && instructions_share_line(&code[pc], &code[load]))
            return true;
    }
    return false;
}

static Relief relief_by_one_copy(Inquiry *inquiry, int load) {
    const Instruction *code = inquiry->kernel->code.items;
    Relief relief = relief_new(inquiry->arena, inquiry->finished);
    for (int pc = 0; pc < inquiry->kernel->code.count; pc++)
        if (instructions_share_line(&code[pc], &code[load]))
            relief.of[pc].free_share = 1 - 1 / (double)volume(inquiry->finished->launch->threads);
    return relief;
}

/* The loads that fill the tile stay global. The compiler merges the others into vectors where all
 * lanes read one word. */
static Relief relief_by_tiles(Inquiry *inquiry, const Suspects *suspects) {
    int64_t words = 0, fresh = 0;
    EACH (const int, pc, suspects->pcs) {
        words += inquiry_seen(inquiry, *pc)->words;
        fresh += inquiry_seen(inquiry, *pc)->fresh_words;
    }
    double fresh_share = (double)MAX(fresh, 1) / (double)words;
    Relief relief = relief_new(inquiry->arena, inquiry->finished);
    EACH (const int, pc, suspects->pcs) {
        bool is_merged = !inquiry_seen(inquiry, *pc)->adjacent &&
                         inquiry->finished->code->ops[*pc].access_bytes == WORD_BYTES;
        double kept = is_merged ? 1.0 / VECTOR_WORDS : 1;
        relief.of[*pc] = (InstructionRelief){
            .free_share = 1 - kept, .rewrite = ideal_shared, .unchanged_share = fresh_share / kept};
    }
    return relief;
}

/* The barriers that tiles need are left out, so the gain is a bound. */
static bool find_global_reuse(Inquiry *inquiry, Advice *advice) {
    Suspects suspects;
    if (!inquiry_suspects(inquiry, global_reuse_waste, &suspects, advice))
        return false;
    bool is_copy = every_thread_copies(inquiry, suspects.worst);
    if (!is_copy && suspects.waste < 0.5)
        return false;
    Relief relief =
        is_copy ? relief_by_one_copy(inquiry, suspects.worst) : relief_by_tiles(inquiry, &suspects);
    relief.l2_share = 0;
    advice->is_bound = true;
    if (!inquiry_try(inquiry, &suspects, &relief, advice))
        return false;
    advice->cause = arena_format(inquiry->arena,
                                 "A block loads each element of %s from global memory %s times.",
                                 array_names_of(inquiry, &suspects, "its arrays", advice).text,
                                 phrase_figure(reuse_of(inquiry, &suspects), 3).text);
    advice->repair =
        is_copy ? "Every thread copies the same elements into shared memory. Let each thread copy "
                  "only its own, by threadIdx.x, and then call __syncthreads()."
                : "Work in tiles: let the block copy a tile of each array into a __shared__ "
                  "array, one element for each thread; call __syncthreads(); compute from the "
                  "tiles; and call __syncthreads() again before the next tiles.";
    return true;
}

/* The words that the suspects load for each instruction of arithmetic on their lines. */
static double words_per_operation(const Inquiry *inquiry, const Suspects *suspects) {
    const Instruction *code = inquiry->kernel->code.items;
    double words = 0, on_floats = 0, on_line = 0;
    EACH (const int, pc, suspects->pcs)
        words += (double)(inquiry->lines[*pc].issued *
                          divide_up(inquiry->finished->code->ops[*pc].access_bytes, WORD_BYTES));
    for (int pc = 0; pc < inquiry->kernel->code.count; pc++) {
        double issued = is_arithmetic(code[pc].opcode) ? (double)inquiry->lines[pc].issued : 0;
        on_floats += flops_of(&code[pc]).count ? issued : 0;
        on_line += instructions_share_line(&code[pc], &code[suspects->worst]) ? issued : 0;
    }
    return ratio(words, on_floats > 0 ? on_floats : on_line);
}

/* A thread that computes a patch of two by two results uses each loaded word twice. */
static bool find_shared_reuse(Inquiry *inquiry, Advice *advice) {
    Suspects suspects;
    if (!inquiry_suspects(inquiry, shared_reuse_waste, &suspects, advice) || suspects.waste < 0.5 ||
        words_per_operation(inquiry, &suspects) < 0.9)
        return false;
    Relief relief = relief_new(inquiry->arena, inquiry->finished);
    EACH (const int, pc, suspects.pcs)
        relief.of[*pc].free_share = 0.5;
    advice->is_bound = false;
    if (!inquiry_try(inquiry, &suspects, &relief, advice))
        return false;
    advice->cause = arena_format(inquiry->arena,
                                 "A block loads each element of %s from shared memory %s times, "
                                 "and a thread hardly ever uses a loaded word twice.",
                                 array_names_of(inquiry, &suspects, "its tiles", advice).text,
                                 phrase_figure(reuse_of(inquiry, &suspects), 3).text);
    advice->repair = "Let each thread compute four times as many results, such as a patch that is "
                     "twice as high and twice as wide, with each sum in a variable of its own. "
                     "Load an element once, and use it for all the sums that need it.";
    return true;
}

/* Only a kernel that spends much of its time on its requests can gain by fewer. */
bool find_data_reuse(Inquiry *inquiry, Advice *advice) {
    enum { LEAST_REQUESTS_PER_WARP = 2 * LEAST_REUSE, MOST_INSTRUCTIONS_PER_REQUEST = 10 };
    const Launch *launch = inquiry->finished->launch;
    const Counters *counters = &inquiry->finished->totals->counters;
    if (all_requests(inquiry) <
            LEAST_REQUESTS_PER_WARP * volume(launch->blocks) * block_warps(launch) ||
        all_requests(inquiry) * MOST_INSTRUCTIONS_PER_REQUEST < counters->instructions ||
        utilization_of(inquiry->finished).dram * ADVICE_LEAST_SPEEDUP > 1)
        return false;
    return find_global_reuse(inquiry, advice) || find_shared_reuse(inquiry, advice);
}

static double barrier_waste(Inquiry *inquiry, int pc) {
    return inquiry->kernel->code.items[pc].effects & SYNCS_BLOCK
               ? ratio((double)inquiry->lines[pc].waits[0],
                       (double)inquiry->finished->totals->warp_cycles)
               : 0;
}

/* A reduction: each thread loads an element or two, and after many barriers the block stores next
 * to nothing. A block that loaded more would take little longer, until memory is the limit. */
bool find_many_barriers(Inquiry *inquiry, Advice *advice) {
    enum { LEAST_BARRIERS = 4, MOST_LOADS = 2, LOADS_PER_STORE = 16, ELEMENTS = 8 };
    const Launch *launch = inquiry->finished->launch;
    int64_t blocks = volume(launch->blocks), threads = blocks * volume(launch->threads), loads = 0,
            stores = 0, barriers = 0;
    for (int pc = 0; pc < inquiry->kernel->code.count; pc++) {
        const LineCounts *line = &inquiry->lines[pc];
        Effects effects = inquiry->kernel->code.items[pc].effects;
        barriers += effects & SYNCS_BLOCK ? line->threads : 0;
        *(effects & STORES ? &stores : &loads) += line->global_requests ? line->threads : 0;
    }
    Suspects suspects;
    if (barriers < LEAST_BARRIERS * threads || loads > MOST_LOADS * threads ||
        loads < LOADS_PER_STORE * stores || blocks <= launch->gpu->sms ||
        !inquiry_suspects(inquiry, barrier_waste, &suspects, advice))
        return false;
    Relief relief = relief_new(inquiry->arena, inquiry->finished);
    relief.block_share = relief.start_share = 1.0 / ELEMENTS;
    advice->is_bound = true;
    advice->cause =
        arena_format(inquiry->arena,
                     "Each thread loads only %s, and then passes %s while its block combines them.",
                     phrase_count(divide_up(loads, threads), "element").text,
                     phrase_count(barriers / threads, "barrier").text);
    advice->repair = arena_format(
        inquiry->arena,
        "Launch %d times fewer blocks, and let each thread first combine %d times as many "
        "elements in a variable, stepping by gridDim.x * blockDim.x up to the end of the data. "
        "There are then fewer partial results too.",
        ELEMENTS, ELEMENTS);
    return inquiry_try(inquiry, &suspects, &relief, advice);
}
