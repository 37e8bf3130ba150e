/* Caches, passes, DRAM banks and block turnover, on runs small enough to work out on paper. */
#include "support.h"
#include "timing/rates.h"

#define KERNEL(code)                                                                               \
    "[array.x]\ntype = s32\nlength = 4096\n[l1]\nlatency = 3\n[l2]\nlatency = "                    \
    "10\n[memory]\nlatency = 50\n[op.imul]\nlatency = 1\n[kernel]\nthreads = 32\ncode =\n" code
#define TWICE(load) KERNEL(" " load " a, x[0]\n " load " a, x[a]\n")
#define STRIDED(stride) KERNEL(" mul.s32 i, %tid.x, " #stride "\n ld.s32 a, x[i]\n")
#define STORE_AND_LOAD(stride)                                                                     \
    KERNEL(" mul.s32 i, %tid.x, " #stride "\n st.s32 x[i], 1\n ld.s32 a, x[0]\n")
#define LOCAL_STORE_AND_LOAD                                                                       \
    KERNEL(" .local .b32 t[8]\n st.local.s32 [t], 1\n ld.local.s32 a, [t]\n")
#define LATE_STORE KERNEL(" ld.s32 a, x[0]\n mul.s32 a, a, 3\n st.s32 x[%tid.x + 32], a\n")
#define PARTIAL "l2.bytes=4096 l2.bandwidth=32 l2.partial_bytes=96"
#define FENCED(scope)                                                                              \
    KERNEL(" ld.s32 a, x[0]\n st.s32 x[32], a\n membar." scope "\n ld.s32 b, x[0]\n")
#define THREE_LINES_AND_THE_FIRST                                                                  \
    KERNEL(" st.s32 x[0], 1\n st.s32 x[32], 1\n st.s32 x[64], 1\n st.s32 x[0], 2\n")
#define STORE_TWO_LOADS_AND_THE_FIRST                                                              \
    KERNEL(" st.s32 x[0], 1\n ld.s32 a, x[32]\n ld.s32 b, x[64]\n ld.s32 c, x[0]\n")
#define CARVEOUTS "l1.bytes=2048 l1.holds_shared=yes l1.carveouts_kib=0,1,2 "
#define ACTIVATE "l2.bytes=8192 memory.bandwidth=32 dram.activate_bytes=96"
#define CACHES "l1.bytes=1024 l2.bytes=4096 "

static const struct {
    const char *text, *settings, *metric;
    double value;
} CASES[] = {
    {TWICE("ld.s32"), "", "cycles", 50 + 50},
    {TWICE("ld.s32"), CACHES, "cycles", 50 + 3},
    {TWICE("ld.s32"), CACHES, "l1.hit_rate", 0.5},
    {TWICE("ld.s32"), CACHES, "dram.bytes", 32},
    {TWICE("ld.s32"), "l2.bytes=4096", "cycles", 50 + 10},
    {TWICE("ld.volatile.s32"), CACHES, "cycles", 50 + 10},
    {TWICE("ld.cg.s32"), CACHES, "l2.hit_rate", 0.5},
    /* Another sector of the same line is still a miss. */
    {KERNEL(" ld.s32 a, x[0]\n ld.s32 a, x[a + 8]\n"), CACHES, "cycles", 50 + 50},
    /* The second load merges with the first, so it comes with it and moves nothing more. */
    {KERNEL(" ld.s32 a, x[0]\n ld.s32 b, x[1]\n add.s32 b, b, 1\n"), CACHES, "cycles", 50 + 4},
    {KERNEL(" ld.s32 a, x[0]\n ld.s32 b, x[1]\n"), CACHES, "l2.bytes", 32},
    /* Two lines, least recently used: 0, 1, 0, 2 evicts 1, so 0 hits twice. */
    {KERNEL(" ld.s32 a, x[0]\n ld.s32 a, x[32]\n ld.s32 a, x[0]\n ld.s32 a, x[64]\n ld.s32 a, "
            "x[0]\n ld.s32 a, x[32]\n"),
     "l1.bytes=256", "cycles", 4 * 50 + 2 * 3},
    {TWICE("ld.s32"), "l1.bytes=1024 l1.holds_shared=yes kernel.shared_bytes=1024", "cycles",
     50 + 50},
    /* L2 writes back: a second store to a dirty sector does not reach DRAM, and a load finds it. */
    {KERNEL(" st.s32 x[0], 1\n st.s32 x[1], 2\n"), CACHES, "dram.bytes", 32},
    {KERNEL(" st.s32 x[0], 1\n ld.s32 a, x[0]\n"), CACHES, "cycles", 1 + 10},
    {KERNEL(" atom.add.s32 a, x[0], 0\n atom.add.s32 a, x[a], 1\n"), CACHES, "cycles", 50 + 10},
    /* The second SM starts with the first, and finds the sector on its way. */
    {TWICE("ld.s32"), CACHES "gpu.sms=2 kernel.blocks=2 l2.partitions=2 l2.far_latency=20",
     "dram.bytes", 32},
    {STRIDED(8), "l2.bytes=4096 l2.bandwidth=8", "cycles", 1 + 127 + 10},
    /* 32 lanes a line apart lie in 8 spans of 512 bytes, and in one of L1's banks. */
    {STRIDED(32), "memory.pass_bytes=512", "cycles", 1 + 7 + 50},
    {STRIDED(32), "memory.pass_bytes=512 " CACHES, "cycles", 1 + 31 + 50},
    {STRIDED(1), "memory.pass_bytes=512 " CACHES, "cycles", 1 + 50},
    /* Two whole lines in the one bank: the second waits for the first. */
    {STRIDED(2), "dram.banks=1 dram.busy=16", "cycles", 1 + 16 + 50},
    {KERNEL(" st.s32 x[%tid.x], 1\n ld.s32 a, x[32]\n"),
     "dram.banks=1 dram.busy=16 dram.turnaround=5", "cycles", 5 + 16 + 5 + 50},
    {STRIDED(1), "kernel.blocks=3 limits.blocks=1 gpu.block_turnover=100", "cycles",
     3 * 51 + 2 * 100},
    /* A block starts every 10 cycles. */
    {STRIDED(1), "kernel.blocks=3 gpu.start_rate=10", "cycles", 2 * 10 + 51},
    {STRIDED(1), "gpu.launch_ns=2500", "launch_microseconds", 2.5},
    {STRIDED(1), "gpu.launch_ns=2500", "cycles", 51},
    /* A unit of 16 lanes takes 2 cycles for each of the 8 passes, unless a pass has its own time.
     */
    {STRIDED(32), "memory.pass_bytes=512 unit.lsu.lanes=16", "cycles", 1 + 7 * 2 + 50},
    {STRIDED(32), "memory.pass_bytes=512 unit.lsu.lanes=16 memory.pass_cycles=1", "cycles",
     1 + 7 + 50},
    /* L2 moves a sector in a cycle, and takes 3 more for each that a store leaves partly as it is.
     */
    {STORE_AND_LOAD(1), PARTIAL, "cycles", 1 + 4 + 10},
    {STORE_AND_LOAD(2), PARTIAL, "cycles", 1 + 8 * 4 + 10},
    {STORE_AND_LOAD(8), PARTIAL, "cycles", 1 + 32 * 4 + 10},
    /* A line takes 4 cycles of DRAM, and a written one 6 when a read has gone before. */
    {KERNEL(" ld.s32 a, x[%tid.x]\n st.s32 x[%tid.x + 32], 1\n ld.s32 b, x[64]\n"),
     "memory.bandwidth=32 dram.write_percent=50", "cycles", 4 + 6 + 50},
    {KERNEL(" st.s32 x[%tid.x], 1\n st.s32 x[%tid.x + 32], 1\n ld.s32 b, x[64]\n"),
     "memory.bandwidth=32 dram.write_percent=50", "cycles", 4 + 4 + 50},
    /* Lanes' copies of one local variable lie side by side. */
    {KERNEL(" .local .b32 t[8]\n ld.local.s32 a, [t + 12]\n"), "", "local.sectors", 4},
    /* A local store stays in L1, where the load finds it. */
    {LOCAL_STORE_AND_LOAD, CACHES, "cycles", 1 + 3},
    /* A local store pays for a sector that it does not fill too. Here one lane has the sector to
     * itself, then all lanes fill four, and then each of them has a word in a sector of its own. */
    {LOCAL_STORE_AND_LOAD, PARTIAL " kernel.threads=1", "cycles", 4 + 10},
    {LOCAL_STORE_AND_LOAD, PARTIAL, "cycles", 4 + 3 + 10},
    {KERNEL(" .local .b32 t[32]\n mul.s32 i, %tid.x, 4\n st.local.s32 [i], 1\n"), PARTIAL, "cycles",
     1 + 32 * 4},
    /* A store takes half as much again of L2's bandwidth. */
    {STORE_AND_LOAD(1), "l2.bytes=4096 l2.bandwidth=32 l2.store_percent=50", "cycles", 1 + 6 + 10},
    /* Lines that lie apart are looked up four at a time, in one pass more than the fewest. */
    {STRIDED(129), "memory.pass_bytes=512 " CACHES, "cycles", 1 + 31 + 50},
    {STRIDED(129), "memory.pass_bytes=512 l1.tag_banks=4 " CACHES, "cycles", 1 + 8 + 50},
    {STRIDED(4), "memory.pass_bytes=512 l1.tag_banks=4", "cycles", 1 + 50},
    /* Each of two lines takes 8 cycles of the port, and only then can the next load issue. */
    {KERNEL(" mul.s32 i, %tid.x, 2\n ld.s32 a, x[i]\n ld.s32 b, x[999]\n"), "l1.port_bytes=16",
     "cycles", 1 + 16 + 50},
    /* The SM could hold 32 blocks. If they need 1 KiB, half of L1 is left, and with more, nothing.
     */
    {TWICE("ld.s32"), CARVEOUTS "kernel.shared_bytes=32", "cycles", 50 + 3},
    {TWICE("ld.s32"), CARVEOUTS "kernel.shared_bytes=36", "cycles", 50 + 50},
    /* L2 has one set. With room for two dirty lines, the third store has the first written back. */
    {THREE_LINES_AND_THE_FIRST, "l2.bytes=1024 l2.dirty_ways=3", "dram.bytes", 3 * 32},
    {THREE_LINES_AND_THE_FIRST, "l2.bytes=1024 l2.dirty_ways=2", "dram.bytes", 4 * 32},
    /* L2 has two lines. With `dirty_ways`, the second load evicts the first, and not the store. */
    {STORE_TWO_LOADS_AND_THE_FIRST, "l2.bytes=256", "dram.bytes", 4 * 32},
    {STORE_TWO_LOADS_AND_THE_FIRST, "l2.bytes=256 l2.dirty_ways=2", "dram.bytes", 3 * 32},
    /* A sector by itself takes three cycles of DRAM, but a line takes four however it is asked for.
     */
    {STRIDED(32), ACTIVATE, "cycles", 1 + 32 * 3 - 1 + 50},
    {STRIDED(32), ACTIVATE, "dram.bytes", 32 * 32},
    {KERNEL(" ld.s32 a, x[0]\n ld.s32 b, x[8]\n ld.s32 c, x[16]\n ld.s32 d, x[24]\n"), ACTIVATE,
     "cycles", 3 + 50},
    {KERNEL(" st.s32 x[0], 1\n st.s32 x[8], 1\n st.s32 x[16], 1\n st.s32 x[24], 1\n"), ACTIVATE,
     "cycles", 4},
    /* A fence waits until L2 has answered the store, and the load after it finds nothing in L1. */
    {FENCED("gl"), CACHES, "cycles", 50 + 2 + 3},
    {FENCED("gl"), CACHES "memory.fence_cycles=7", "cycles", 50 + 10 + 7 + 10},
    {FENCED("gl"), CACHES "memory.fence_cycles=7", "states.memory", 49 + 15 + 9},
    {FENCED("cta"), CACHES "memory.fence_cycles=7", "cycles", 50 + 2 + 3},
    /* Four warps poll one word, and the last has to wait for three turns. */
    {KERNEL(" ld.volatile.s32 a, x[0]\n"), "kernel.threads=128 memory.poll_cycles=20", "cycles",
     3 * 20 + 50},
    /* At half the clock, DRAM's 40 cycles beyond L2 become 20, and it moves twice as much in one.
     */
    {STRIDED(1), "l2.bytes=4096 memory.bandwidth=16 gpu.sm_clock_mhz=500", "cycles",
     1 + 3 + 10 + 20},
    {STRIDED(1), "gpu.sm_clock_mhz=500", "microseconds", (1 + 25) / 500.0},
    /* The read leaves DRAM's queue in cycle 0, so writes cost more until cycle 2 * 50. */
    {LATE_STORE, "memory.bandwidth=32 dram.write_percent=50 op.imul.latency=49", "cycles", 99 + 6},
    {LATE_STORE, "memory.bandwidth=32 dram.write_percent=50 op.imul.latency=50", "cycles", 100 + 4},
};

START_TEST(memory_takes_the_worked_out_time) {
    Trial trial = run_text(CASES[_i].text, CASES[_i].settings);
    ck_assert_double_eq(metric(&trial, CASES[_i].metric), CASES[_i].value);
    trial_free(&trial);
}
END_TEST

static const struct {
    const char *text, *settings;
    MemoryLevel level;
    double busy_cycles;
} QUEUES[] = {
    {STORE_AND_LOAD(1), PARTIAL, LEVEL_L2, 4 + 1},
    {STORE_AND_LOAD(8), PARTIAL, LEVEL_L2, 32 * 4 + 1},
    {KERNEL(" ld.s32 a, x[%tid.x]\n st.s32 x[%tid.x + 32], 1\n"),
     "memory.bandwidth=32 dram.write_percent=50", LEVEL_DRAM, 4 + 6},
};

START_TEST(lost_bandwidth_counts_as_used) {
    Trial trial = run_text(QUEUES[_i].text, QUEUES[_i].settings);
    Totals totals = sim_totals(trial.sim);
    ck_assert_double_eq_tol(
        totals_bandwidth_utilization(sim_launch(trial.sim), &totals, QUEUES[_i].level, 0),
        QUEUES[_i].busy_cycles / (double)totals.cycles, 1e-9);
    trial_free(&trial);
}
END_TEST

SUITE("memory") {
    TEST_EACH(memory_takes_the_worked_out_time, CASES);
    TEST_EACH(lost_bandwidth_counts_as_used, QUEUES);
}
