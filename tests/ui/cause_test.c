/* Tests the keys that lead from a wrong element to its cause: choosing elements, blocks and
 * threads, going to the last write, stepping by lines, and the way back. */
#include "cuda/driver/buffers.h"
#include "host/allocation.h"
#include "ui/app/display.h"
#include "ui/driver.h"

static const char SOURCE[] = "__device__ int twice(int v) {\n"
                             "    return 2 * v;\n"
                             "}\n"
                             "__global__ void k(int *out) {\n"
                             "    int i = index(), v = i;\n"
                             "    if (threadIdx.x & 1)\n"
                             "        v = twice(v);\n"
                             "    else\n"
                             "        for (int j = 0; j < 2; j++) v++;\n"
                             "    tile[thread()] = v;\n"
                             "    __syncthreads();\n"
                             "    out[i] = tile[thread() ^ 2];\n"
                             "}\n";

/* A grid of 4 x 3 blocks of 8 x 8 threads covers a matrix of 24 rows of 32. */
static const char PTX[] =
    ".version 7.0\n.target sm_70, debug\n.address_size 64\n.file 1 \"k.cu\"\n"
    ".func (.reg .b32 r) twice(.reg .b32 v) {\n.loc 1 2 1\n shl.b32 r, v, 1;\n ret;\n}\n"
    ".visible .entry k(.param .u64 out) {\n.reg .b32 x, y, i, v, t, j, a, s;\n.reg .b64 p;\n"
    ".reg .pred q;\n.shared .align 4 .s32 tile[64];\n"
    ".loc 1 5 1\n mov.u32 x, %ctaid.x;\n mov.u32 t, %tid.x;\n mad.lo.s32 x, x, 8, t;\n"
    " mov.u32 y, %ctaid.y;\n mov.u32 j, %tid.y;\n mad.lo.s32 y, y, 8, j;\n mad.lo.s32 t, j, 8, t;\n"
    " mad.lo.s32 i, y, 32, x;\n mov.u32 v, i;\n"
    ".loc 1 6 1\n and.b32 j, t, 1;\n setp.eq.s32 q, j, 0;\n @q bra EVEN;\n"
    ".loc 1 7 1\n mov.u32 a, v;\n call (s), twice, (a);\n.loc 1 7 1\n mov.u32 v, s;\n bra STORE;\n"
    "EVEN:\n.loc 1 9 1\n add.s32 v, v, 1;\n add.s32 j, j, 1;\n setp.lt.s32 q, j, 2;\n @q bra "
    "EVEN;\n"
    "STORE:\n.loc 1 10 1\n mov.u32 s, tile;\n mad.lo.s32 a, t, 4, s;\n st.shared.s32 [a], v;\n"
    ".loc 1 11 1\n bar.sync 0;\n"
    ".loc 1 12 1\n xor.b32 t, t, 2;\n mad.lo.s32 a, t, 4, s;\n ld.shared.s32 v, [a];\n"
    " ld.param.u64 p, [out];\n mad.wide.s32 p, i, 4, p;\n st.global.s32 [p], v;\n"
    ".loc 1 13 1\n ret;\n}\n";

/* The kernel gives out[i] the value of j = i ^ 2: 2 j if it is odd, and j + 2 if it is even. The
 * scenario expects two elements to be 1 more. */
static void write_scenario(void) {
    write_text("k.cu", SOURCE);
    write_text("k.ptx", PTX);
    write_text("k.ini",
               "[gpu]\nsms = 2\n[limits]\nblocks = 1\n[params]\nbug = 1\n"
               "[array.out]\ntype = s32\nlength = 768\nwidth = 32\n"
               "expect = (i & 1 ? 2 * (i ^ 2) : (i ^ 2) + 2) + bug * (i == 357 || i == 700)\n"
               "[array.spare]\ntype = s32\nlength = 101\n"
               "[kernel]\nfile = k.ptx\nblocks = 4, 3\nthreads = 8, 8\nargs = out\n");
}

static void open_scenario(App *app, const char *settings, bool may_focus) {
    write_scenario();
    driver_open(app, "k.ini", settings);
    app->screen.run->may_focus = may_focus;
    app->screen.width = 200;
}

/* Element 357 is in row 11 and column 5, and 359 = 357 ^ 2. */
#define WRITER "thread (5, 3) of block (0, 1)"
#define BACK "\177"

static const struct {
    const char *keys, *shows;
} SCRIPTS[] = {
    {"E", "out[357] = 718 (row 11, column 5), but it should be 719."},
    {"E", "▶718"},
    {"E<", "!718"},
    {"EE", "out[700] = 704 (row 21, column 28), but it should be 705."},
    {"EEE", "out[357]"},
    {"E\n", "out[357] is written here, on line 12, by " WRITER},
    {"E\n", "▶ 12     out[i] = tile[thread() ^ 2];"},
    {"E\n", "lane 29 is " WRITER},
    {"E\n" BACK, "out[357] = 718 (row 11, column 5), but it should be 719."},
    {"E\n7", "Enter goes to the write before."},
    {"E\n7\n", "No thread has written out[357] before now"},
    {"E\netile[31]\n",
     "= 718 (row 3, column 7). Thread (7, 3) of block (0, 1) wrote it on line 10"},
    {"E\netile[3][7]\n\n", "is written here, on line 10, by thread (7, 3) of block (0, 1)"},
    {"E\netile[3][7]\n\n" BACK BACK, "but it should be 719"},
    {"etile[3]\n\n", "No thread of this block has written tile["},
    {"gend\nespare[3]\n\n", "No thread has written spare[3] before now"},
    {"gend\neout[23][31]\n\n", "by thread (7, 7) of block (3, 2)"},
    {BACK, "There is no jump to go back from."},
    {"e[11][5]\n", "out[357] = 0"},
    {"e [11] [ 5 ]\n", "out[357] = 0"},
    {"e357\nJ>", "out[390] = 0"},
    {"e768\n", "there is no element 768: out has 768 elements"},
    {"e99999999999999999999999\n", "out has 768 elements"},
    {"e[3][32]\n", "there is no element [3][32]: out has 24 rows of 32"},
    {"e[24][0]\n", "out has 24 rows of 32"},
    {"e3,5\n", "'3,5' is not an element"},
    {"e[3\n", "'[3' is not an element"},
    {"e[]\n", "'[]' is not an element"},
    {"e-1\n", "'-1' is not an element"},
    {"eotu[3]\n", "unknown array 'otu'"},
    {"G2,1\n", "is thread (0, 0) of block (2, 1)"},
    {"G(3, 2, 0)\nT7, 7\n", "Lane 31 of W1 on SM"},
    {"G(3, 2)\nT7, 7\n", "is thread (7, 7) of block (3, 2)"},
    {"G(3, 2)\n5", "B3,2"},
    {"T" WRITER "\n", "is " WRITER},
    {"G6\n", "a block of this launch has 2 coordinates: the blocks go from (0, 0) to (3, 2)"},
    {"G4,0\n", "there is no block 4,0: the blocks go from (0, 0) to (3, 2)"},
    {"G0,0,1\n", "there is no block 0,0,1"},
    {"G1,1,0,0\n", "'1,1,0,0' is not the index of a block"},
    {"T1,-1\n", "'1,-1' is not the index of a thread: the threads go from (0, 0) to (7, 7)"},
    {"T1,\n", "'1,' is not the index of a thread"},
    {"T1,1 of\n", "'' is not the index of a block"},
    {"(", "Thread (0, 0) of block (0, 0) has no line before this one."},
    {"E\n)))", "has no line after this one."},
    {"gend\n(", "starts line 13."},
};

/* Each script runs with a focus and without. */
START_TEST(keys_lead_to_the_cause) {
    for (int may_focus = 0; may_focus < 2; may_focus++) {
        App app;
        open_scenario(&app, "", may_focus);
        type(&app, SCRIPTS[_i].keys);
        ASSERT_CONTAINS(screen_of(&app), SCRIPTS[_i].shows);
        app_free(&app);
    }
}
END_TEST

START_TEST(right_results_have_no_wrong_element) {
    App app;
    open_scenario(&app, "params.bug=0", false);
    type(&app, "E");
    ASSERT_CONTAINS(screen_of(&app), "Every element has the value that the scenario expects.");
    app_free(&app);
    driver_open(&app, "waves", "");
    type(&app, "E");
    ASSERT_CONTAINS(screen_of(&app), "No array has expected values.");
    app_free(&app);
}
END_TEST

START_TEST(a_second_click_on_an_element_goes_to_its_write) {
    App app;
    open_scenario(&app, "", false);
    type(&app, "E");
    for (int clicks = 0; clicks < 2; clicks++) {
        Canvas canvas = app_draw(&app);
        EACH (const ClickTarget, target, canvas.targets)
            if (target->kind == CLICK_ELEMENT && target->value == 358)
                app_click(&app, &canvas, target->rect.x, target->rect.y);
        canvas_free(&canvas);
        ASSERT_CONTAINS(screen_of(&app),
                        clicks ? "by thread (6, 3) of block (0, 1)" : "out[358] = 358");
    }
    app_free(&app);
}
END_TEST

static int shown_line(const App *app) {
    const Replay *run = app->screen.run;
    return breakpoint_line_of(run->launch->kernel,
                              replay_shown_pc(run, app->screen.sm, app->screen.warp));
}

static const struct {
    const char *thread, *settings;
    int lines[10];
} PATHS[] = {{"5,3 of 2,1", "", {6, 7, 2, 7, 10, 11, 12, 13}},
             {"4,7 of 3,2", "", {6, 9, 9, 10, 11, 12, 13}},
             {"5,3 of 2,1", "gpu.preset=v100", {6, 7, 2, 7, 10, 11, 12, 13}},
             {"4,7 of 3,2", "gpu.preset=v100", {6, 9, 9, 10, 11, 12, 13}}};

START_TEST(steps_follow_the_lane_both_ways) {
    App app;
    open_scenario(&app, PATHS[_i].settings, _i % 2);
    type(&app, text_of("T%s\n", PATHS[_i].thread));
    Cycle cycles[10];
    int count = 0;
    for (; PATHS[_i].lines[count]; count++) {
        type(&app, ")");
        ck_assert_int_eq(shown_line(&app), PATHS[_i].lines[count]);
        cycles[count] = app.screen.cycle;
    }
    while (--count > 0) {
        type(&app, "(");
        ck_assert_int_eq(app.screen.cycle, cycles[count - 1]);
    }
    type(&app, "(");
    ck_assert_int_eq(shown_line(&app), 5);
    app_free(&app);
}
END_TEST

#define FRAME "warploom frame k.ini --size 200x30 "

static const struct {
    const char *options;
    int status;
    const char *shows;
} FRAMES[] = {
    {"--block 2,1 --thread '(5, 7)' --view code", 0, "lane 29 is thread (5, 7) of block (2, 1)"},
    {"--cycle end --element 'out[11][5]' --last-write", 0, "on line 12, by " WRITER},
    {"--cycle end --element 357", 0, "but it should be 719"},
    {"--block 2,1 --cycle 5", 2, "block (2, 1) is not resident in cycle 5"},
    {"--block 2", 2, "a block of this launch has 2 coordinates"},
    {"--thread 8,0", 2, "there is no thread 8,0"},
    {"--block 0,0 --sm 1", 2, "do not go together"},
    {"--element 'spare[1][1]'", 2, "the width of the rows of spare is not known"},
    {"--set array.out.length=512 --cycle end", 0, "fault: thread (0, 0) of block (0, 2)"},
};

START_TEST(options_choose_the_moment) {
    write_scenario();
    Output output = shell(FRAME "%s", FRAMES[_i].options);
    ck_assert_int_eq(output.status, FRAMES[_i].status);
    ASSERT_CONTAINS(output.status ? output.err : output.out, FRAMES[_i].shows);
}
END_TEST

/* A program whose launches have `x`, of 256 integers, at one address. */
static void add_command(Program *program, TimelineEntry entry) {
    entry.sequence = program->timeline.count + 1;
    *APPEND(&program->arena, program->timeline) = entry;
}

/* The launch stores 7 to the 64 elements from `first`. With no `fill`, its data was not kept. */
static void add_launch(Program *program, uint64_t address, int first, const char *fill) {
    int number = program->launches.count + 1;
    LaunchRecord record = {.number = number,
                           .kernel = "k",
                           .shape = "",
                           .message = "",
                           .bottleneck = "",
                           .line = "",
                           .line_text = "",
                           .scenario = text_of("%d.ini", fill ? number : number - 1),
                           .is_saved = fill};
    if (fill)
        write_text(record.scenario,
                   text_of("[array.x]\ntype = s32\nlength = 256\naddress = 0x%lx\nfill = %s\n"
                           "[kernel]\nblocks = 2\nthreads = 32\ncode =\n mad.lo.s32 k, %%ctaid.x, "
                           "32, %%tid.x\n"
                           " add.s32 k, k, %d\n st.s32 x[k], 7\n",
                           (unsigned long)address, fill, first));
    *APPEND(&program->arena, program->launches) = record;
    kernel_table_add(&program->kernels, &record);
    add_command(program, (TimelineEntry){.kind = TIMELINE_LAUNCH, .name = "k", .launch = number});
}

static const struct {
    uint64_t address;
    bool has_unkept;
    const char *keys, *shows;
} HISTORIES[] = {
    {DEVICE_BASE, false, "e40\n\n",
     "x[40] is written here, on line 12 of launch 1, by thread 8 of block 1"},
    {DEVICE_BASE, false, "e70\n\n", "of launch 2, by thread 6 of block 0"},
    {DEVICE_BASE, false, "e40\n\n7\n",
     "x[40] was last written by a memset, at app.cu:12: cudaMemset(x"},
    {DEVICE_BASE, false, "e40\n\n" BACK,
     "x[40] = 7. No thread of this launch has written it so far"},
    {DEVICE_BASE, false, "e140\n\n", "x[140] was last written by a copy to the GPU."},
    {DEVICE_BASE, false, "e142\n\n", "Nothing has written x[142]"},
    {DEVICE_BASE, true, "e142\n\n", "This leaves out 1 launch whose data was not kept."},
    {DEVICE_BASE, true, "e3\n\n",
     "x[3] has changed since launch 2. It was written by a launch whose data was not kept."},
    {HOST_VISIBLE_BASE, false, "e3\n\n",
     "x[3] has changed since launch 2. It was written by the host."},
    {HOST_VISIBLE_BASE, false, "e142\n\n", "so the host has, or nothing"},
};

START_TEST(the_search_goes_back_through_the_program) {
    static const char *const command[] = {"app.cu", NULL};
    uint64_t address = HISTORIES[_i].address;
    Program *program = allocation_zeroed(1, sizeof *program);
    program->arena = allocation_arena();
    program->kernels.arena = &program->arena;
    program->execution = (Execution){.command = command, .gpu = "toy"};
    add_command(program, (TimelineEntry){.kind = TIMELINE_SET,
                                         .name = "set",
                                         .written = {.address = address, .width = 256, .rows = 1},
                                         .line = {.file = "src/app.cu",
                                                  .line = 12,
                                                  .text = span_literal("cudaMemset(x, 0, 256);")}});
    add_launch(program, address, 0, "0");
    /* The copy writes the elements 128 and 129, 132 and 133, and so on up to 141. */
    add_command(
        program,
        (TimelineEntry){.kind = TIMELINE_COPY,
                        .name = "copy to the GPU",
                        .written = {.address = address + 512, .width = 8, .rows = 4, .pitch = 16}});
    add_launch(program, address, 64, "i < 64 ? 7 : 0");
    if (HISTORIES[_i].has_unkept)
        add_launch(program, address, 0, NULL);
    add_launch(program, address, 192, "i == 3 ? 9 : i < 128 ? 7 : 0");
    App app;
    Error error;
    driver_open(&app, NULL, "");
    app.screen.panel = PANEL_NONE;
    app.screen.width = 200;
    REQUIRE(app_show_program(&app, program, &error) &&
                app_open(&app, program->launches.count - 1, NULL, &error),
            "%s", error.message);
    type(&app, HISTORIES[_i].keys);
    ASSERT_CONTAINS(screen_of(&app), HISTORIES[_i].shows);
    app_free(&app);
}
END_TEST

SUITE("cause") {
    TEST_EACH(keys_lead_to_the_cause, SCRIPTS);
    TEST(right_results_have_no_wrong_element);
    TEST(a_second_click_on_an_element_goes_to_its_write);
    TEST_EACH(steps_follow_the_lane_both_ways, PATHS);
    TEST_EACH(options_choose_the_moment, FRAMES);
    TEST_EACH(the_search_goes_back_through_the_program, HISTORIES);
}
