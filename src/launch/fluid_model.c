#include "launch/fluid_model.h"

#include <math.h>

typedef struct {
    double left;   /* its remaining work, in cycles of a whole SM */
    double demand; /* the largest share of an SM that its warps can use */
    double share;  /* of the SM that it gets at present */
} FluidBlock;

/* An SM in the fluid model, with its blocks from the oldest on. */
typedef struct FluidSm {
    FluidBlock items[MAX_WARPS];
    int count, ended;
    double now, next_end;
} FluidSm;

/* Divides the SM among its blocks, and finds when the first of them ends. The policy matters only
 * in the share of time in which warps delay each other. */
static void divide_sm(int policy, FluidSm *sm) {
    double wanted = 0, free = 1;
    for (int i = 0; i < sm->count; i++)
        wanted += sm->items[i].demand;
    double even = 1 / MAX(wanted, 1), policy_weight = policy == POLICY_ROUND_ROBIN ? 0 : 1 - even;
    sm->next_end = INFINITY;
    for (int i = 0; i < sm->count; i++) {
        FluidBlock *block = &sm->items[policy == POLICY_GREEDY_YOUNGEST ? sm->count - 1 - i : i];
        double by_age = MIN(block->demand, free);
        free -= by_age;
        block->share = policy_weight * by_age + (1 - policy_weight) * even * block->demand;
        sm->next_end = MIN(sm->next_end, sm->now + block->left / block->share);
    }
}

/* Moves the SM on to the end of its next block, and removes that block. */
static void end_first(FluidSm *sm) {
    int first = 0;
    for (int i = 0; i < sm->count; i++) {
        FluidBlock *block = &sm->items[i];
        block->left = MAX(block->left - block->share * (sm->next_end - sm->now), 0);
        first = block->left < sm->items[first].left ? i : first;
    }
    memmove(&sm->items[first], &sm->items[first + 1], (--sm->count - first) * sizeof(FluidBlock));
    sm->now = sm->next_end;
    sm->ended++;
}

/* SMs whose blocks end together take turns at the new blocks. */
static bool is_sooner(const FluidSm *a, const FluidSm *b) {
    return fabs(a->next_end - b->next_end) < 1 ? a->ended < b->ended : a->next_end < b->next_end;
}

/* A block that has its SM to itself is limited both by the SM's throughput and by its warps'
 * latencies. The two overlap only in part, so they add up like the sides of a right triangle. That
 * must not slow a full SM, whose pace is measured. */
static FluidBlock fluid_block_of(const InstructionPace *pace, BlockWork block, double share_left) {
    double sm_cycles_each = (double)MAX(block.instructions, 1) * pace->sm_cycles_each,
           alone = (double)block.longest * pace->warp_cycles_each;
    double demand = MAX(sm_cycles_each / sqrt(alone * alone + sm_cycles_each * sm_cycles_each),
                        MIN(sm_cycles_each / MAX(alone, sm_cycles_each), 1 / pace->blocks_in_sm));
    return (FluidBlock){.left = sm_cycles_each * share_left, .demand = demand, .share = 0};
}

FluidGpu fluid_gpu_new(Arena *arena, int64_t sms, int64_t room, int64_t policy,
                       const InstructionPace *pace) {
    return (FluidGpu){.sms = NEW(arena, FluidSm, sms),
                      .sm_count = (int)sms,
                      .room = (int)room,
                      .policy = (int)policy,
                      .pace = *pace};
}

void fluid_gpu_add_block(FluidGpu *gpu, int sm, BlockWork block, double share_left) {
    gpu->sms[sm].items[gpu->sms[sm].count++] = fluid_block_of(&gpu->pace, block, share_left);
}

static FluidBlock take_block(const FluidGpu *gpu, BlockQueue *queue) {
    int64_t block = queue->picked ? queue->picked[queue->next] : queue->next;
    queue->next++;
    return fluid_block_of(&gpu->pace, functional_block_work(queue->work, queue->grid_blocks, block),
                          1);
}

/* In the middle of a long grid every slot is always taken, so only the last waves need be played
 * out. Takes the others from the queue, and returns their cycles. */
static double skip_middle_waves(const FluidGpu *gpu, BlockQueue *queue) {
    enum { LAST_WAVES = 8 };
    int64_t slots = (int64_t)gpu->sm_count * gpu->room,
            stop = queue->next + ((queue->end - queue->next) / slots - LAST_WAVES) * slots;
    double sm_time = 0, slot_time = 0;
    while (queue->next < stop) {
        FluidBlock block = take_block(gpu, queue);
        sm_time += block.left;
        slot_time += block.left / block.demand;
    }
    return MAX(sm_time / gpu->sm_count, slot_time / (double)slots);
}

double fluid_model_run(FluidGpu *gpu, BlockQueue queue, int64_t *sm_cycles) {
    FluidSm *sms = gpu->sms, *sms_end = sms + gpu->sm_count;
    double skipped = skip_middle_waves(gpu, &queue), end = 0;
    for (int count = 0; count < gpu->room; count++)
        for (FluidSm *sm = sms; sm < sms_end && queue.next < queue.end; sm++)
            if (sm->count == count)
                sm->items[sm->count++] = take_block(gpu, &queue);
    for (FluidSm *sm = sms; sm < sms_end; sm++)
        divide_sm(gpu->policy, sm);
    for (;;) {
        FluidSm *first = NULL;
        for (FluidSm *sm = sms; sm < sms_end; sm++)
            first = sm->count && (!first || is_sooner(sm, first)) ? sm : first;
        if (!first)
            return skipped + end;
        end = MAX(end, first->next_end);
        end_first(first);
        if (queue.next < queue.end)
            first->items[first->count++] = take_block(gpu, &queue);
        divide_sm(gpu->policy, first);
        *sm_cycles += first->count ? 0 : llround(skipped + end);
    }
}
