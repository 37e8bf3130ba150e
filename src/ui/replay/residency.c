#include "ui/replay/residency.h"

size_t residency_bytes(int sms) {
    return sizeof(Residency) + sms * sizeof(SmResidency);
}

static void add_load(BlockLoad *sum, BlockLoad more, double times) {
    sum->blocks += (float)(more.blocks * times);
    sum->index_sum += (float)(more.index_sum * times);
}

static BlockLoad present_load(const SmResidency *sm) {
    return (BlockLoad){(float)sm->blocks, (float)sm->index_sum};
}

static void merge_bins(Residency *residency) {
    for (SmResidency *sm = residency->sms; sm < residency->sms + residency->sms_seen; sm++) {
        for (size_t bin = 0; bin < RESIDENCY_BINS; bin++) {
            BlockLoad load = sm->bins[bin];
            sm->bins[bin] = (BlockLoad){0};
            add_load(&sm->bins[bin / 2], load, 1);
        }
    }
    residency->shift++;
}

void residency_note(Residency *residency, const BlockEvent *event) {
    SmResidency *sm = &residency->sms[event->sm];
    residency->sms_seen = MAX(residency->sms_seen, event->sm + 1);
    while (event->cycle >> residency->shift >= RESIDENCY_BINS)
        merge_bins(residency);
    while (sm->since < event->cycle) {
        int64_t bin = sm->since >> residency->shift;
        Cycle end = MIN(event->cycle, (bin + 1) << residency->shift);
        add_load(&sm->bins[bin], present_load(sm), (double)(end - sm->since));
        sm->since = end;
    }
    int change = event->kind == BLOCK_STARTS ? 1 : -1;
    sm->blocks += change;
    sm->index_sum += change * event->block;
    if (event->block < SPANS_KEPT && event->kind == BLOCK_STARTS)
        residency->spans[event->block] =
            (BlockSpan){.start = event->cycle, .end = NEVER, .sm = event->sm};
    else if (event->block < SPANS_KEPT)
        residency->spans[event->block].end = event->cycle;
}

BlockLoad residency_load(const Residency *residency, int number, Cycle from, Cycle to) {
    const SmResidency *sm = &residency->sms[number];
    BlockLoad sum = {0};
    while (from < MIN(to, sm->since)) {
        int64_t bin = from >> residency->shift;
        Cycle bin_end = MIN(sm->since, (bin + 1) << residency->shift), end = MIN(to, bin_end);
        add_load(&sum, sm->bins[bin],
                 (double)(end - from) / (double)(bin_end - (bin << residency->shift)));
        from = end;
    }
    add_load(&sum, present_load(sm), (double)MAX(0, to - from));
    return sum;
}
