/* One module and one device, serving several launches. */
#include "frontend/ptx/module.h"
#include "simt/link.h"
#include "support.h"

static const char TWO_KERNELS[] =
    ".version 8.0\n.global .u32 calls = 100;\n"
    ".entry fill(.param .u64 out, .param .u32 first) {\n"
    " ld.param.u64 p, [out];\n ld.param.u32 v, [first];\n mad.wide.u32 q, %tid.x, 4, p;\n"
    " add.u32 v2, v, %tid.x;\n st.global.u32 [q], v2;\n red.global.add.u32 [calls], 1;\n}\n"
    ".entry broken() {\n no.such.thing;\n}\n"
    ".entry twice(.param .u64 in, .param .u64 out) {\n"
    " ld.param.u64 p, [in];\n ld.param.u64 r, [out];\n mad.wide.u32 q, %tid.x, 4, p;\n"
    " ld.global.u32 v, [q];\n bar.sync 0;\n ld.global.u32 n, [calls];\n mad.lo.u32 w, v, 2, n;\n"
    " mad.wide.u32 s, %tid.x, 4, r;\n st.global.u32 [s], w;\n}\n";

enum { THREADS = 64 };

typedef struct {
    GpuConfig gpu;
    Device *device;
    const PtxModule *module;
    const char *entry;
    Launch launch;
    LoweredCode code;
} Host;

static void load_module(ErrorContext *errors, void *context) {
    static const Names none;
    Span text = span_from_option(errors->arena, "module", TWO_KERNELS);
    ((Host *)context)->module =
        ptx_module_parse(errors, &(PtxModuleText){.text = text, .line = 1, .constants = &none});
}

static void load_kernel(ErrorContext *errors, void *context) {
    Host *host = context;
    const Kernel *kernel = ptx_module_kernel(errors, host->module, span_literal(host->entry));
    host->code = lower_kernel(errors->arena, kernel);
    host->launch = (Launch){&host->gpu,
                            kernel,
                            {THREADS, 1, 1},
                            {1, 1, 1},
                            .addresses = link_kernel(errors, &host->device->memory, kernel),
                            .max_instructions = 1000};
}

static void start_host(Host *host) {
    Error error;
    ck_assert(gpu_config_from_settings(&scratch, NULL, settings_of("gpu.preset=v100"), &host->gpu,
                                       &error));
    host->device = device_new(&host->gpu, &error);
    ck_assert(error_try(&scratch, &error, load_module, host));
}

static bool choose(Host *host, const char *entry) {
    Error error;
    host->entry = entry;
    return error_try(&scratch, &error, load_kernel, host);
}

static Totals launch(Host *host, uint64_t first, uint64_t second, Observer *observers, int count) {
    Error error;
    uint64_t parameters[] = {first, second};
    host->launch.parameters = (const uint8_t *)parameters;
    Sim *sim = sim_new(host->device, &host->code, &host->launch, &error);
    for (int i = 0; i < count; i++)
        sim_observe(sim, &observers[i]);
    sim_run(sim, NEVER, INT64_MAX);
    ck_assert_msg(sim_outcome(sim) == OUTCOME_FINISHED, "%s", sim_message(sim));
    Totals totals = sim_totals(sim);
    sim_free(sim);
    return totals;
}

/* Low down, straddling a multiple of 2^32, and far above. */
static const uint64_t FIRST_ADDRESSES[] = {0, (UINT64_C(9) << 32) - 128, UINT64_C(0x7f0000000000)};

START_TEST(a_kernel_reads_what_an_earlier_one_wrote) {
    Host host;
    start_host(&host);
    host.device->memory.next_address = FIRST_ADDRESSES[_i];
    Allocation *a = memory_allocate(&host.device->memory, 2 * 4 * THREADS),
               *b = memory_allocate(&host.device->memory, 4 * THREADS);
    ck_assert(choose(&host, "fill"));
    Cycle cycles = launch(&host, a->address, 7, NULL, 0).cycles;
    cycles += launch(&host, a->address + 4 * THREADS, 1000, NULL, 0).cycles;
    ck_assert(!choose(&host, "broken") && choose(&host, "twice"));
    for (int part = 0; part < 2; part++) {
        Totals totals = launch(&host, a->address + 4 * THREADS * part, b->address, NULL, 0);
        cycles += totals.cycles;
        for (size_t i = 0; i < THREADS; i++)
            ck_assert_uint_eq(load_bits(b->bytes + 4 * i, 4),
                              2 * ((part ? 1000 : 7) + i) + 100 + 2 * THREADS);
        ck_assert_int_gt(totals.counters.traffic.hits[LEVEL_L2], 0);
    }
    ck_assert_int_eq(host.device->persistent->clock, cycles);
    device_free(host.device);
}
END_TEST

START_TEST(l2_stays_warm_from_launch_to_launch) {
    Host host;
    start_host(&host);
    uint64_t a = memory_allocate(&host.device->memory, 4 * THREADS)->address;
    ck_assert(choose(&host, "twice"));
    Totals cold = launch(&host, a, a, NULL, 0), warm = launch(&host, a, a, NULL, 0);
    /* 8 sectors of the array and 1 of `calls` are read, and the 8 are written. */
    ck_assert_int_eq(cold.counters.traffic.moved[LEVEL_DRAM], 17);
    ck_assert_int_eq(warm.counters.traffic.moved[LEVEL_DRAM], 0);
    ck_assert_int_lt(warm.cycles, cold.cycles);
    device_free(host.device);
}
END_TEST

static void note_issue(void *context, const IssueEvent *event) {
    if (event->warp == 1)
        phrase_add(context, "%d", event->pc);
}
static void note_access(void *context, const AccessEvent *event) {
    if (event->warp == 1)
        phrase_add(context, event->access->stores ? "S" : "L");
}
static void note_barrier(void *context, const BarrierEvent *event) {
    if (event->warp == 1 && event->lanes == UINT32_MAX)
        phrase_add(context, event->kind == BARRIER_ARRIVAL ? "[" : "]");
}
static void note_block(void *context, const BlockEvent *event) {
    phrase_add(context, event->kind == BLOCK_STARTS ? "<" : ">");
}

START_TEST(each_observer_hears_the_events_that_it_asks_for) {
    Host host;
    start_host(&host);
    uint64_t a = memory_allocate(&host.device->memory, 4 * THREADS)->address;
    Phrase all = {""}, few = {""};
    Observer observers[] = {{&all, note_issue, note_access, note_barrier, note_block, .next = NULL},
                            {&few, .access = note_access, .block = note_block}};
    ck_assert(choose(&host, "twice"));
    launch(&host, a, a, observers, 2);
    ck_assert_str_eq(all.text, "<012L3[4]L567S8>");
    ck_assert_str_eq(few.text, "<LLS>");
    device_free(host.device);
}
END_TEST

SUITE("device") {
    TEST_EACH(a_kernel_reads_what_an_earlier_one_wrote, FIRST_ADDRESSES);
    TEST(l2_stays_warm_from_launch_to_launch);
    TEST(each_observer_hears_the_events_that_it_asks_for);
}
