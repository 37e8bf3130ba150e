/* Tests what the screens say of compiled kernels, of long runs, and of each kind of stall. */
#include "ui/app/playback.h"
#include "ui/driver.h"
#include "ui/screen/bindings.h"

#include <jansson.h>

#define SLOW "\"$SOURCE\"/tests/frontend/ptx/slow_lines.ini "
#define FAULT(name) "\"$SOURCE\"/tests/faults/" name ".ini "
#define WIDE " --size 200x44"

static const struct {
    const char *arguments, *parts[7], *lacks;
} PICTURES[] = {
    /* A column of 32 floats lies in 32 sectors, and 128 bytes need 4. */
    {SLOW "--view code --cycle end" WIDE,
     {"On line 8: Its store is not coalesced: 32.0 sectors a request, where 4 would do."},
     "%r"},
    {SLOW "--variant tiled --view code --cycle end" WIDE,
     {"On line 18: Its shared load has bank conflicts: 32.0 passes a request, where 1 would do.",
      "32 passes!", "1 pass, 4 sectors"},
     NULL},
    /* A block makes 255 additions, in 8 warps for 5 rounds and then in 4, 2 and 1: 255 / 47. */
    {SLOW "--variant total --view code --cycle end" WIDE,
     {"On line 28: Its warps are divergent: only 5.4 of 32 lanes are active.",
      " 29         } else {", " 30             // These threads have nothing to do."},
     NULL},
    /* L2 takes a cycle for each of 512 loaded sectors, and 4 for each of 4,096 stored in part. */
    {SLOW "--set l2.bandwidth=32 --view stats --cycle end" WIDE,
     {"L2 bandwidth is the limit", "mostly to merge stores that fill only a part of a sector"},
     "many steps"},
    {SLOW "--set l2.bandwidth=32 --view memory --cycle 16000" WIDE,
     {"KiB wait for L2, ", "Every warp has finished, but their stores or atomics are still queued"},
     "Slot W0 is empty"},
    {SLOW "--variant count --view code --cycle end" WIDE,
     {"On line 41: Its atomic is contended"},
     NULL},
    {SLOW "--variant count --view memory --cycle end", {"has up to 8 lanes on one"}, NULL},
    {SLOW "--view code --instructions --size 200x70",
     {"out[x * N + y] = value;", "st.global.f32", "On line 4: W0 issues"},
     NULL},
    {SLOW "--set memory.latency=2000 --cycle 1500",
     {"W0 waits for the load on line 7, from DRAM, ", "56 57 58 59 60 61 62",
      "idle: no warp is ready"},
     "%r"},
    {SLOW "--set memory.latency=2000 --cycle 1500 --view timeline",
     {"mmm memory mmm", "cycles; s skips them", "▲ now"},
     NULL},
    {SLOW "--set memory.latency=2000 --cycle 1500 --size 160x45",
     {"Stalled on memory: 64", "64 memory, line 8", "64 warps"},
     NULL},
    /* The memory view finds a line's access in the past, and before the warp gets there. */
    {SLOW "--view memory --cycle end --line 7",
     {"W0's load on line 7, in cycle", "4 sectors, 100% used"},
     NULL},
    {SLOW "--view memory --line 8",
     {"W0's store on line 8, due in cycle", "32 sectors, 13% used"},
     NULL},
    {SLOW "--view memory --line 5", {"W0 makes no access on line 5"}, NULL},
    {SLOW "--variant tiled --view memory --line 18 --size 100x40",
     {"32 passes", "4 sectors, 100% used"},
     NULL},
    {"cuda-transpose --step conflicts",
     {"»  9     out[(left + y) * n + top + x] = tile[x][y]; 32 passes!"},
     NULL},
    {"occupancy-cliff --step small", {"48 of 64 warps", "B11"}, "free"},
    {"hide-latency --step compare", {"8x the work in 1.11x the time"}, "slower"},
    {"barrier --step second-block", {"2x the work in 1.42x the time"}, "slower"},
    {"waves --step twice", {"SM 3 ", "B4", "1.25 waves of 4"}, NULL},
    {"cuda-saxpy --view gpu --cycle end", {"against time: all fit in one wave"}, "next"},
    {"occupancy-cliff --set kernel.registers=33 --view gpu",
     {"registers ▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇ room for 1     the limit", "warps     ▇▇▇▇▇▇▇▇▁▁▁▁▁▁▁ room for 2"},
     NULL},
    {"bandwidth-curve --step 64", {" GB/s ─", "Roofline", "at 0.0625 flops a byte"}, NULL},
    {"resident-warps", {"Here it runs one warp"}, "W1"},
    /* Row r of the tile has in[64 * r] first. Thread 32 * r wrote it. */
    {"cuda-transpose --step column",
     {"tile: 1,024 f32, shared in block (0, 0)", " 1: 64 ", " 2:128 ", "shared load on line 9",
      "  6     tile[y][x] = in["},
     "_ZZ"},
    {"cuda-transpose --view data --array in --columns 8 --cycle end",
     {"rows of 8", "in[0] = 0 (row 0, column 0). No thread has written it."},
     NULL},
    {"if-else --step shape",
     {"█▒█▒█▒█▒█▒█▒█▒█▒█▒█▒█▒█▒█▒█▒█▒█▒ 16  19: mul.s32 v, %tid.x, 2",
      "▒█▒█▒█▒█▒█▒█▒█▒█▒█▒█▒█▒█▒█▒█▒█▒█ 16  23: mul.s32 v, %tid.x, 3", "splits", "rejoined"},
     NULL},
    {"if-else --step join", {"▶ 26 st.s32", "████████ 32"}, " lane "},
    {"banks --variant stride-2 --cycle 4 --view memory", {"pass 2  16 ·17 ·18", "·31 ·\n"}, NULL},
    {"barrier --cycle end --view timeline --size 60x24",
     {"Bbarrier bbbb", "- ready", "slots "},
     NULL},
    {FAULT("report/06-two-memories") "--view memory --cycle 60" WIDE,
     {"in 16 sectors", "want different words of bank 0", "in flight from SM 0: 1", "from DRAM"},
     "passes for bank conflicts"},
    {FAULT("report/10-no-conflict-128") "--view memory --cycle 60" WIDE,
     {"takes 4 passes. That is the least possible, and no conflict."},
     "different words"},
    {"atomics --step queue" WIDE, {"32 lanes on one address", "queued"}, NULL},
    {"atomics --cycle 150 --warp 3" WIDE, {"behind other atomics on its address"}, NULL},
    {"atomics --variant spread --view memory --cycle 150" WIDE,
     {"Each lane of this atomic has its own address, but it queues for"},
     "1 lane on one"},
    {"atomics --step shared" WIDE, {"63 passes", "turn 32"}, "pass 1"},
    {"atomics --variant shared --cycle 4" WIDE,
     {"after 63 passes, as lanes on one word take turns"},
     "bank conflicts"},
    {"async-copies --cycle 21" WIDE,
     {"W0 needs its copies. The cp.async", "delivers in cycle 46"},
     NULL},
    {"tensor-cores --step unit" WIDE, {"tensor unit", "pass 1 of 8"}, NULL},
};

START_TEST(frame_shows_the_picture) {
    Output output = shell("warploom frame %s", PICTURES[_i].arguments);
    for (size_t i = 0; i < COUNT(PICTURES[_i].parts) && PICTURES[_i].parts[i]; i++)
        ASSERT_CONTAINS(output.out, PICTURES[_i].parts[i]);
    if (PICTURES[_i].lacks)
        ASSERT_LACKS(output.out, PICTURES[_i].lacks);
}
END_TEST

START_TEST(report_and_json_have_the_lines_figures) {
    ASSERT_CONTAINS(shell("warploom run " SLOW "--variant tiled").out,
                    " 32.0     4.0   32.0  slow_lines.cu:18");
    json_t *report = json_loads(shell("warploom run " SLOW "--json").out, 0, NULL), *line = NULL;
    size_t index = 0;
    double sectors[10] = {0};
    json_array_foreach(json_object_get(report, "lines"), index, line) {
        ck_assert_double_eq(json_number_value(json_object_get(line, "active_lanes")), 32);
        ck_assert(json_is_null(json_object_get(line, "passes_per_request")));
        sectors[json_integer_value(json_object_get(line, "line"))] =
            json_number_value(json_object_get(line, "sectors_per_request"));
    }
    ck_assert(sectors[7] == 4 && sectors[8] == 32);
    json_decref(report);
}
END_TEST

/* Two flops for each 8 bytes that it loads and 4 that it stores. */
START_TEST(report_draws_the_roofline) {
    const char *report = shell("warploom run cuda-saxpy").out;
    ASSERT_CONTAINS(report, "●");
    ASSERT_CONTAINS(report, "at 0.167 flops a byte");
    ASSERT_LACKS(shell("warploom run cuda-transpose").out, "Roofline");
}
END_TEST

#define ONE_LOAD                                                                                   \
    "[memory]\nlatency = 400\n[array.x]\nlength = 64\n[kernel]\nthreads = 64\ncode =\n ld.f32 a, " \
    "x[%tid.x]\n st.f32 x[%tid.x], a\n"

/* The loads issue in cycles 0 and 1, and the stores in 400 and 401. */
START_TEST(an_idle_span_is_folded_and_can_be_skipped) {
    App app;
    write_text("a.ini", ONE_LOAD);
    driver_open(&app, "a.ini", "");
    type(&app, "lll");
    ASSERT_CONTAINS(screen_of(&app), "No warp issues for 398 cycles");
    type(&app, "s");
    ck_assert_int_eq(app.screen.cycle, 400);
    ASSERT_CONTAINS(screen_of(&app), "┄398 cycles┄");
    type(&app, "S");
    ck_assert_int_eq(app.screen.cycle, 1);
    type(&app, " ");
    for (int tick = 1; tick <= 12; tick++)
        app_keep_playing(&app, tick / 4.0);
    ck_assert_int_ge(app.screen.cycle, 400);
    app_free(&app);
}
END_TEST

static const struct {
    const char *kernel, *keys, *shows;
} WAITS[] = {
    {"[kernel]\nthreads = 96\ncode =\n setp.eq.s32 p, %warpid, 0\n @p bar.sync 3, 64\n again: "
     "add.s32 a, a, 1\n bra again\n",
     "g40\n", "barrier 3 since cycle 4. It opens for 2 warps, and 1 has arrived."},
    {"[gpu]\npreset = v100\n[kernel]\nthreads = 32\ncode =\n .const .b8 t[128];\n .entry k() { "
     ".reg .b32 %r<3>; .reg .b64 %d<3>;\n"
     " mov.u32 %r1, %tid.x; mov.u64 %d1, t; mad.wide.u32 %d2, %r1, 4, %d1;\n ld.const.u32 %r2, "
     "[%d2]; add.u32 %r2, %r2, 1; }\n",
     "g40\n", "32 passes, one for each address"},
};

START_TEST(each_wait_is_explained) {
    App app;
    write_text("a.ini", WAITS[_i].kernel);
    driver_open(&app, "a.ini", "");
    app.screen.width = 200;
    type(&app, WAITS[_i].keys);
    ASSERT_CONTAINS(screen_of(&app), WAITS[_i].shows);
    app_free(&app);
}
END_TEST

START_TEST(printed_text_shows_as_text) {
    App app;
    write_text("a.ini", "[kernel]\nthreads = 3\ncode =\n .extern .func (.param .b32 r) "
                        "vprintf(.param .b64 f, .param .b64 a);\n"
                        " .global .b8 text[7] = {104, 105, 27, 91, 72, 10, 0};\n .entry k() { .reg "
                        ".b64 %d; .param .b64 f; .param .b64 a; .param .b32 r;\n"
                        " cvta.global.u64 %d, text; st.param.b64 [f], %d; st.param.b64 [a], 0; "
                        "call (r), vprintf, (f, a); }\n");
    driver_open(&app, "a.ini", "");
    ASSERT_CONTAINS(screen_of(&app), "nothing yet");
    press(&app, PRESS_END);
    ASSERT_CONTAINS(screen_of(&app), "printf hi?[H");
    ASSERT_CONTAINS(screen_of(&app), "p shows all");
    ASSERT_LACKS(shell("warploom record a.ini -o a.cast && cat a.cast").out, "p shows all");
    type(&app, "p");
    ASSERT_CONTAINS(screen_of(&app), "has printed 3 lines");
    ASSERT_LACKS(screen_of(&app), "\033");
    app_free(&app);
}
END_TEST

/* Each thread stores the clock again and again, so a value tells when it was written. There is
 * one long block, or twenty short ones in turn. */
START_TEST(the_last_writer_follows_time) {
    App app;
    Random random = {7};
    int blocks = _i ? 20 : 1;
    write_text(
        "a.ini",
        text_of("[limits]\nblocks = 1\n[array.x]\ntype = s32\nlength = %d\nfill = -1\n"
                "[kernel]\nthreads = 64\nblocks = %d\ncode =\n mad.s32 i, %%ctaid.x, 64, %%tid.x\n"
                " again: add.s32 n, n, 1\n mov.u32 now, %%clock\n st.s32 x[i], now\n"
                " setp.lt.s32 p, n, %d\n @p bra again\n",
                64 * blocks + 32, blocks, 200 / blocks));
    driver_open(&app, "a.ini", "");
    type(&app, "a");
    for (int round = 0; round < 120; round++) {
        int element = random_between(&random, 0, 64 * blocks + 31);
        type(&app,
             text_of("e%d\ng%d\n", element,
                     round % 3 ? random_between(&random, 0, 3000) : (int)app.screen.cycle + 1));
        DataSelection data = app_data(&app);
        const ElementWrite *write = last_writers_get(&app.screen.run->writers, data.array, element);
        int32_t value = (int32_t)array_bits(app.screen.run->scenario->arrays.items, element);
        ck_assert_int_eq(write != NULL, value >= 0);
        /* The value is the cycle of the mov, which is a few before that of the store. */
        ck_assert(!write || (write->block * 64 + write->warp * 32 + write->lane == element &&
                             write->cycle - 1 > value && write->cycle - 1 <= value + 6));
    }
    app_free(&app);
}
END_TEST

START_TEST(keys_move_through_the_data) {
    App app;
    driver_open(&app, "cuda-transpose", "");
    press(&app, PRESS_END);
    type(&app, "aaW64\ne0\nJ>>");
    /* out[66] is in[2 * 64 + 1]. In block 0, row 1 of the tile belongs to threads 32 to 63. */
    ASSERT_CONTAINS(screen_of(&app),
                    "out[66] = 129 (row 1, column 2). Thread (2, 1) of block (0, 0) wrote it on");
    app_free(&app);
}
END_TEST

/* The setp's result takes 4 cycles, so warp 1's load follows both warps' stores, in cycle 7. */
START_TEST(a_key_goes_to_a_hazard) {
    App app;
    driver_open(&app, "race", "");
    ASSERT_LACKS(screen_of(&app), "hazard");
    app.screen.step = -1;
    type(&app, "x");
    const char *screen = screen_of(&app);
    ck_assert(app.screen.warp == 1 && app.screen.cycle == 7);
    ASSERT_CONTAINS(screen, "1 hazard: x");
    ASSERT_CONTAINS(screen, "! 25 @!reader st.s32");
    ASSERT_CONTAINS(screen, "race 1 of 1: thread 0 of block 0 writes mail[0]");
    type(&app, "7");
    ASSERT_CONTAINS(screen_of(&app), "mail[0] = 42. Thread 0 of block 0 wrote it");
    app_free(&app);
}
END_TEST

START_TEST(a_step_selects_an_sm) {
    write_text("a.ini", "[gpu]\nsms = 3\n[kernel]\nblocks = 3\ncode = add.s32 a, a, "
                        "1\n[step.one]\nsm = 2\nsay = Here.\n");
    ASSERT_CONTAINS(shell("warploom frame a.ini --size 100x24").out, "SM 2 of 3");
}
END_TEST

START_TEST(a_large_screen_has_no_large_blank) {
    const char *screen =
        shell("warploom frame cuda-transpose --cycle 2400 --size 160x45 --view %s", VIEW_NAMES[_i])
            .out;
    ASSERT_CONTAINS(screen, "cycle 2,400");
    ASSERT_LACKS(screen, "\n\n\n\n\n\n\n\n");
}
END_TEST

START_TEST(help_keeps_its_entries_apart) {
    App app;
    driver_open(&app, "policy", "");
    type(&app, "?");
    const char *screen = screen_of(&app);

    for (int i = 0; i < BINDING_COUNT; i++)
        if (BINDINGS[i].help)
            ASSERT_CONTAINS(screen, text_of("%s ", BINDINGS[i].help));
    app_free(&app);
}
END_TEST

SUITE("real kernels") {
    TEST_EACH(frame_shows_the_picture, PICTURES);
    TEST(report_and_json_have_the_lines_figures);
    TEST(report_draws_the_roofline);
    TEST(an_idle_span_is_folded_and_can_be_skipped);
    TEST_EACH(each_wait_is_explained, WAITS);
    TEST(printed_text_shows_as_text);
    tcase_add_loop_test(tests, the_last_writer_follows_time, 0, 2);
    TEST(keys_move_through_the_data);
    TEST(a_key_goes_to_a_hazard);
    TEST(a_step_selects_an_sm);
    tcase_add_loop_test(tests, a_large_screen_has_no_large_blank, 0, VIEW_PROGRAM);
    TEST(help_keeps_its_entries_apart);
}
