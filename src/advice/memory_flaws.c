#include "advice/memory_flaws.h"

#include "advice/array_names.h"
#include "simt/memory/bank_conflicts.h"

#include <math.h>

static const char WIDER_BLOCK[] = "A warp takes a short piece of each of many rows. Make the block "
                                  "32 threads wide, so that a warp takes one long piece.";

static const GpuConfig *gpu_of(const Inquiry *inquiry) {
    return inquiry->finished->launch->gpu;
}

/* A sector too many costs at least a pass, and at most its share of DRAM's bandwidth. */
static double sector_waste(Inquiry *inquiry, int pc) {
    const Instruction *instruction = &inquiry->kernel->code.items[pc];
    const GpuConfig *gpu = gpu_of(inquiry);
    const LineCounts *line = &inquiry->lines[pc];
    if (line->local_requests || is_atomic(instruction) || instruction->op_class == CLASS_TEXTURE)
        return 0;
    int64_t excess = line_counts_excess_sectors(gpu, line);
    return fmax(inquiry_share_of_passes(inquiry, CLASS_GLOBAL, excess),
                ratio((double)excess * (double)gpu->memory.sector,
                      (double)gpu->memory.bandwidth * (double)inquiry->finished->totals->cycles));
}

/* An access also has sectors to spare if it starts inside one, or if some of its lanes are idle.
 * But then its threads are in the best order already. */
static double disorder_waste(Inquiry *inquiry, int pc) {
    const Observation *seen = inquiry_seen(inquiry, pc);
    return seen->requests && seen->in_order == seen->requests ? 0 : sector_waste(inquiry, pc);
}

/* Whether the kernel has about as many requests whose lanes run along a row, as a transpose has.
 * Swapping x and y would spoil those. It does no harm to a request whose lanes share their words,
 * as in a matrix product. */
static bool swap_spoils_others(Inquiry *inquiry, const Suspects *suspects) {
    int64_t wasteful = 0, along_rows = 0;
    EACH (const int, pc, suspects->pcs)
        wasteful += inquiry_seen(inquiry, *pc)->requests;
    for (int pc = 0; pc < inquiry->kernel->code.count; pc++)
        if (inquiry_seen(inquiry, pc)->space == SPACE_GLOBAL)
            along_rows += inquiry_seen(inquiry, pc)->adjacent;
    return 2 * along_rows >= wasteful;
}

/* The most loads of the worst line that no branch parts, so that a warp can send them together. */
static int loads_in_a_batch(const Inquiry *inquiry, const Suspects *suspects) {
    const Instruction *worst = &inquiry->kernel->code.items[suspects->worst];
    int batch = 0, most = 0;
    EACH (const Instruction, at, inquiry->kernel->code) {
        if (is_branch(at))
            batch = 0;
        else if (at->opcode == OP_ld && (at->effects & MEMORY_REQUEST) &&
                 instructions_share_line(at, worst))
            batch++;
        most = MAX(most, batch);
    }
    return most;
}

/* One test of the index may do for a thread's whole piece of an array. After the repair each
 * element needs a test of its own, and behind those nvcc sends the loads one by one. The experiment
 * keeps the batch, so the repair must keep it too. */
static const char *stride_repair(Inquiry *inquiry, const Suspects *suspects, uint64_t stride) {
    enum { LARGEST_STRUCTURE = 128, LEAST_BATCH = 4 };
    if (stride <= LARGEST_STRUCTURE)
        return arena_format(
            inquiry->arena,
            "Let neighbouring threads use neighbouring elements. Keep each field of a structure "
            "in an array of its own; or if each thread walks through a piece of the array, let "
            "it step by the number of threads instead.%s",
            loads_in_a_batch(inquiry, suspects) < LEAST_BATCH
                ? ""
                : " A thread now sends its loads together, and the gain depends on that. So load "
                  "all its elements first, and only then use them.");
    const Launch *launch = inquiry->finished->launch;
    if (launch->threads[0] == 1 && launch->threads[1] > 1)
        return WIDER_BLOCK;
    bool spoils_others = swap_spoils_others(inquiry, suspects);
    if (!spoils_others && launch->threads[1] == 1)
        return "Let neighbouring threads use neighbouring elements: let threadIdx.x choose the "
               "column and not the row. If each thread walks along a row, give that row to a whole "
               "warp, or store the array transposed.";
    if (!spoils_others)
        return "Let threadIdx.x choose the column, so that neighbouring threads use neighbouring "
               "elements: swap the roles of x and y where the row and the column are computed.";
    if (launch->threads[1] == 1 && launch->blocks[1] == 1)
        return "The other accesses are coalesced, so another order of the threads would only spoil "
               "those. Store the array in the order in which the threads use it. If the kernel "
               "transposes a matrix, let each block copy a tile into a __shared__ array [32][33], "
               "and write it out with its rows and columns swapped.";
    return "Swapping x and y would only spoil the other accesses. Let each block, of 32 by 32 "
           "threads, copy a tile into a __shared__ array [32][33], whose spare column avoids bank "
           "conflicts. After __syncthreads(), write the tile out with x and y swapped, both in the "
           "tile's indices and in the block's place, so that threadIdx.x runs along a row in both "
           "arrays.";
}

static bool loads_fragment(const Kernel *kernel, int pc) {
    EACH (const Instruction, at, kernel_ptx(kernel)->code)
        if ((at->effects & WARP_MATRIX) && is_access(at) &&
            instructions_share_line(at, &kernel->code.items[pc]))
            return true;
    return false;
}

static const char *scatter_repair(Inquiry *inquiry, int pc) {
    const Observation *seen = inquiry_seen(inquiry, pc);
    if (loads_fragment(inquiry->kernel, pc))
        return "A fragment takes a short piece of many rows. Let the block copy wide tiles into "
               "shared memory, row by row, and take the fragments from there.";
    if (2 * seen->adjacent > seen->requests)
        return WIDER_BLOCK;
    return "Order the data or the work so that the threads of a warp use neighbouring elements: "
           "sort the indices, or if each thread walks along a row, give that row to a whole warp.";
}

bool find_uncoalesced(Inquiry *inquiry, Advice *advice) {
    Suspects suspects;
    /* The first question needs no survey, and most launches end there. */
    if (!inquiry_suspects(inquiry, sector_waste, &suspects, advice) ||
        !inquiry_suspects(inquiry, disorder_waste, &suspects, advice))
        return false;
    const Counters *counters = &inquiry->finished->totals->counters;
    Relief relief = inquiry_rewrite(inquiry, &suspects, ideal_coalesced);
    double sectors = (double)counters->global_sectors;
    EACH (const int, pc, suspects.pcs)
        sectors -= (double)line_counts_excess_sectors(gpu_of(inquiry), &inquiry->lines[*pc]);
    relief.sector_share = sectors / (double)counters->global_sectors;
    relief.dram_share = fmin(ratio(sectors, (double)counters->traffic.moved[LEVEL_DRAM]), 1);
    relief.l2_share = 0;
    const Observation *seen = inquiry_seen(inquiry, suspects.worst);
    bool is_strided = 2 * seen->strided > seen->requests;
    advice->is_bound = !is_strided;
    if (!inquiry_try(inquiry, &suspects, &relief, advice))
        return false;
    const LineCounts *line = &inquiry->lines[suspects.worst];
    double requests = (double)line->global_requests;
    advice->cause = arena_format(
        inquiry->arena,
        "The accesses to %s are not coalesced: neighbouring threads are %s, so a warp's %s takes "
        "%.3g sectors of %d bytes where %.2g would do.",
        array_names_of(inquiry, &suspects, "global memory", advice).text,
        is_strided ? phrase("%s apart", phrase_bytes((int64_t)seen->stride).text).text
                   : "scattered",
        inquiry->kernel->code.items[suspects.worst].effects & LOADS ? "load" : "store",
        (double)line->sectors / requests, (int)gpu_of(inquiry)->memory.sector,
        (double)(line->sectors - line_counts_excess_sectors(gpu_of(inquiry), line)) / requests);
    advice->repair = is_strided ? stride_repair(inquiry, &suspects, seen->stride)
                                : scatter_repair(inquiry, suspects.worst);
    return true;
}

static double bank_waste(Inquiry *inquiry, int pc) {
    const LineCounts *line = &inquiry->lines[pc];
    return line->atomic_passes > line->conflicts
               ? 0
               : inquiry_share_of_passes(inquiry, CLASS_SHARED, line->conflicts);
}

bool access_is_wasteful(Inquiry *inquiry, int pc) {
    const LineCounts *line = &inquiry->lines[pc];
    return sector_waste(inquiry, pc) > 0 || 2 * line->conflicts > line->shared_requests;
}

static const char *bank_repair(Inquiry *inquiry, const Observation *seen) {
    enum { LEAST_ROW_BYTES = 32 };
    if (2 * seen->strided <= seen->requests)
        return "Lay the array out so that the threads of a warp use neighbouring words, or the "
               "same word. In a tile, one more element in each row often does that.";
    if (seen->stride < LEAST_ROW_BYTES)
        return "Let neighbouring threads use neighbouring words: index the array by threadIdx.x, "
               "not by a multiple of it.";
    return arena_format(
        inquiry->arena,
        "Neighbouring threads are %s apart. Make that distance odd, by padding each row with one "
        "more element, as in [32][33]; or let threadIdx.x be the last index.",
        phrase_count((int64_t)seen->stride / WORD_BYTES, "word").text);
}

bool find_bank_conflicts(Inquiry *inquiry, Advice *advice) {
    Suspects suspects;
    if (!inquiry_suspects(inquiry, bank_waste, &suspects, advice))
        return false;
    Relief relief = inquiry_rewrite(inquiry, &suspects, ideal_conflict_free);
    const Observation *seen = inquiry_seen(inquiry, suspects.worst);
    /* No layout helps all the way where the data choose the words. */
    advice->is_bound = 2 * seen->strided <= seen->requests;
    if (!inquiry_try(inquiry, &suspects, &relief, advice))
        return false;
    const LineCounts *line = &inquiry->lines[suspects.worst];
    double requests = (double)line->shared_requests;
    advice->cause = arena_format(
        inquiry->arena,
        "The threads of a warp want different words of %s from the same bank, so a %s takes %.3g "
        "passes where %.2g would do.",
        array_names_of(inquiry, &suspects, "shared memory", advice).text,
        instruction_noun(&inquiry->kernel->code.items[suspects.worst]),
        (double)line->passes / requests, (double)(line->passes - line->conflicts) / requests);
    advice->repair = bank_repair(inquiry, seen);
    return true;
}

static double constant_waste(Inquiry *inquiry, int pc) {
    const LineCounts *line = &inquiry->lines[pc];
    return inquiry_share_of_passes(inquiry, CLASS_CONSTANT,
                                   line->constant_passes - line->constant_requests);
}

bool find_serial_constants(Inquiry *inquiry, Advice *advice) {
    Suspects suspects;
    if (!inquiry_suspects(inquiry, constant_waste, &suspects, advice))
        return false;
    Relief relief = inquiry_rewrite(inquiry, &suspects, ideal_global);
    EACH (const int, pc, suspects.pcs) {
        LoweredOp *op = relief_retime(inquiry->arena, &relief, *pc, CLASS_GLOBAL);
        op->effects |= MEMORY_REQUEST;
        op->constant_offset = -1;
    }
    if (!inquiry_try(inquiry, &suspects, &relief, advice))
        return false;
    const LineCounts *line = &inquiry->lines[suspects.worst];
    Phrase name = array_name_constant(inquiry, suspects.worst);
    advice->array = arena_format(inquiry->arena, "%s", name.text);
    advice->cause = arena_format(
        inquiry->arena,
        "The threads of a warp read %.3g different elements of %s, and constant memory serves "
        "only one address at a time.",
        (double)line->constant_passes / (double)line->constant_requests,
        *name.text ? phrase("`%s`", name.text).text : "a constant array");
    advice->repair =
        "Move the array to global memory, with __device__ in place of __constant__, "
        "or copy it to shared memory. Keep __constant__ for what all threads of a warp "
        "read at once.";
    return true;
}
