/* Advice on made-up timelines, whose gains are worked out by hand. */
#include "cuda/session/program_advice.h"
#include "support.h"

/* A pinned byte takes half as long as a pageable one. Times are in microseconds. */
static const GpuConfig GPU = {
    .link = {.pinned_to_gpu = 1000, .pinned_to_host = 1000, .copy_engines = 2, .copy_ns = 2000}};

#define KERNEL(time)                                                                               \
    { .kind = TIMELINE_LAUNCH, .microseconds = (time), .full_load = (time), .overhead = 2 }
#define COPY(way, size, pageable)                                                                  \
    {                                                                                              \
        .kind = TIMELINE_COPY, .direction = DIRECTION_##way, .bytes = (size),                      \
        .is_pageable = (pageable), .microseconds = 2 + (size) / 1000.0 * (1 + (pageable))          \
    }

static const struct {
    TimelineEntry round[3]; /* the commands, one after another */
    int rounds;
    AdviceKind kind;
    double speedup; /* 0 if there must be no such advice */
} PROGRAMS[] = {
    {{COPY(TO_GPU, 298000, false), KERNEL(98)}, 1, ADVICE_COPIES, 4},
    {{COPY(TO_GPU, 98000, false), KERNEL(298)}, 1, ADVICE_COPIES, 0},
    {{COPY(TO_GPU, 100000, true), KERNEL(96)}, 1, ADVICE_PAGEABLE_COPIES, 1.5},
    {{COPY(TO_GPU, 100000, false), KERNEL(96)}, 1, ADVICE_PAGEABLE_COPIES, 0},
    {{COPY(TO_GPU, 100000, true), KERNEL(10000)}, 1, ADVICE_PAGEABLE_COPIES, 0},
    {{COPY(TO_GPU, 98000, false), KERNEL(98), COPY(TO_HOST, 98000, false)},
     1,
     ADVICE_OVERLAP,
     300.0 / 102},
    {{COPY(TO_HOST, 1000, false), KERNEL(15)}, 100, ADVICE_SMALL_COPIES, 2000.0 / 1802},
    {{KERNEL(1)}, 100, ADVICE_SMALL_LAUNCHES, 300.0 / (2 + 100)},
    {{{.kind = TIMELINE_LAUNCH, .microseconds = 1, .full_load = 0.01, .overhead = 2}},
     100,
     ADVICE_SMALL_LAUNCHES,
     300.0 / (2 + 1)},
    {{KERNEL(100)}, 100, ADVICE_SMALL_LAUNCHES, 0},
    {{{.kind = TIMELINE_MIGRATION,
       .direction = DIRECTION_TO_GPU,
       .bytes = 98000,
       .microseconds = 500},
      KERNEL(98)},
     1,
     ADVICE_MIGRATIONS,
     3},
};

/* The host idles between the commands, which must change nothing. */
START_TEST(gain_is_of_the_time_in_which_the_gpu_has_work) {
    Timeline timeline = {0};
    double now = 0;
    for (int round = 0; round < PROGRAMS[_i].rounds; round++) {
        for (size_t i = 0; i < COUNT(PROGRAMS->round) && PROGRAMS[_i].round[i].kind; i++) {
            TimelineEntry *entry = APPEND(&scratch, timeline);
            *entry = PROGRAMS[_i].round[i];
            entry->ready = now;
            entry->start = now + entry->overhead;
            now = timeline_end(entry) + 50;
        }
    }
    AdviceList list = program_advice_find(&scratch, &timeline, &GPU);
    double speedup = 0;
    for (int i = 0; i < list.count; i++)
        speedup = list.items[i].kind == PROGRAMS[_i].kind ? list.items[i].speedup : speedup;
    ck_assert_double_eq_tol(speedup, PROGRAMS[_i].speedup, 1e-6);
}
END_TEST

SUITE("program-advice") {
    TEST_EACH(gain_is_of_the_time_in_which_the_gpu_has_work, PROGRAMS);
}
