/* The times that a person would notice. */
#include "bench.h"

#include "host/clock.h"
#include "host/source.h"
#include "ui/app/display.h"
#include "ui/app/input.h"
#include "ui/app/playback.h"

#include <math.h>
#include <stdlib.h>

static void print_time(const char *what, double seconds) {
    printf("%-44s %8.1f ms\n", what, 1000 * seconds);
}

static void bench_commands(void) {
    double slowest = 0;
    for (const BundledFile *file = bundled_files; file->path; file++)
        if (bundled_kind(file) == BUNDLED_LESSON)
            slowest = fmax(
                slowest,
                best_of_rounds(phrase("'%s' frame %s", program, bundled_name(file).text)).wall);
    print_time("first frame of the slowest lesson", slowest);
    print_time("check of all lessons, on one core",
               best_of_rounds(phrase("'%s' check -j 1 '%s/scenarios'", program, source)).wall);
    Phrase sweep =
        phrase("'%s' sweep '%s/tests/bench/fma.ini' kernel.blocks=65..80 --set params.scale=4",
               program, source);
    double one = best_of_rounds(phrase("%s -j 1", sweep.text)).wall,
           all = best_of_rounds(sweep).wall;
    print_time("sweep on one core", one);
    print_time(
        phrase("sweep on %d cores, %.2f times as fast", threads_processor_count(), one / all).text,
        all);
}

static void bench_grading(void) {
    for (int class = 20; class <= 2000; class *= 10) {
        Cost cost = measure(phrase("'%s' grade -j 2 '%s/examples/assignment/task.ini' $(for i in "
                                   "$(seq %d); do echo %s/examples/assignment/*.ptx; done)",
                                   program, source, class / 2, source),
                            0);
        print_time(phrase("grading %d submissions, in %.0f MiB", class, cost.mebibytes).text,
                   cost.wall);
    }
}

#define DEBUG_512 "--debug --nvcc -DSIDE=512"

/* The first round fills the cache of compiled programs, so the best has no time of nvcc's. */
static void bench_cuda(void) {
    static const struct {
        const char *what, *command, *name;
    } cases[] = {
        {"first frame of a 1,024 x 1,024 transpose", "frame", "transpose"},
        {"exec of a naive 1,024^3 SGEMM", "exec", "sgemm"},
        {"values of a 512^3 SGEMM with -G", "exec --values-only --no-hazards " DEBUG_512, "sgemm"},
        {"its code on the screen", "frame --view code " DEBUG_512, "sgemm"},
        {"that, and a breakpoint in its last block",
         "frame --break '13 if row + column + k == 1533' " DEBUG_512, "sgemm"},
        {"exec of 10,000 small launches", "exec", "launches"}};
    if (!can_run("nvcc --version", "whole CUDA programs, as nvcc is not on the PATH"))
        return;
    for (size_t i = 0; i < COUNT(cases); i++) {
        Cost cost = best_of_rounds(phrase("'%s' %s '%s/tests/bench/%s.cu'", program,
                                          cases[i].command, source, cases[i].name));
        printf("%-44s %8.1f s, %.0f MiB\n", cases[i].what, cost.wall, cost.mebibytes);
    }
}

/* Writes `head`, and then `line` that many times with its number for each %1$d. */
static void write_scenario(const char *head, const char *line, int count) {
    FILE *file = fopen("big.ini", "w");
    if (!file)
        exit(1);
    fputs(head, file);
    for (int i = 0; i < count; i++)
        fprintf(file, line, i);
    fclose(file);
}

static void bench_loading(void) {
    Phrase run = phrase("'%s' run big.ini", program);
    write_scenario(
        "[kernel]\nthreads = 32\ncode =\n setp.lt.s32 p, %tid.x, 9\n",
        " @p bra l%1$d\n add.s32 a, a, 1\n add.s32 b, b, a\n add.s32 c, c, b\n add.s32 a, a, 1\n"
        " add.s32 b, b, a\n add.s32 c, c, b\n add.s32 a, a, 1\n l%1$d: add.s32 b, b, a\n add.s32 "
        "c, c, b\n",
        10000);
    print_time("a kernel of 100,000 lines, 10,000 branches", measure(run, 0).wall);
    write_scenario("[params]\nn = 1\n[kernel]\ncode = add.s32 a, a, n\n",
                   "[variant.v%1$d]\nparams.n = %1$d\n", 10000);
    print_time("loading a file of 10,000 variants", measure(run, 0).wall);
    print_time("checking all of them, on one core",
               measure(phrase("'%s' check -j 1 big.ini", program), 0).wall);
    write_scenario("[kernel]\ncode =\n", " add.s32 r%1$d, a, 1\n", 300000);
    Cost refusal = {0};
    for (int round = 0; round < ROUNDS; round++)
        refusal = best(refusal, measure(run, 2));
    print_time(phrase("refusing 300,000 instructions, in %.0f MiB", refusal.mebibytes).text,
               refusal.wall);
}

/* Steps back from the cycle, now and then from half as far, and through all views in turn. */
static void time_steps_back(const char *what, Cycle cycle, int halvings) {
    enum { STEPS = 300, STEPS_IN_VIEW = 10 };
    App app;
    Error error;
    app_start(&app, (const char *const[]){"big.ini"}, 1, (Assignments){0});
    if (!theme_load(&app.theme, "default", &error) || !app_open(&app, 0, NULL, &error))
        exit(1);
    app_go_to(&app, cycle);
    double step = 0, frame = 0;
    for (int i = 0; i < STEPS; i++) {
        if (i % 100 == 50 && halvings-- > 0)
            app_go_to(&app, app.screen.cycle / 2);
        app.screen.view = (View)(i / STEPS_IN_VIEW % VIEW_COUNT);
        app_sync_runs(&app);
        double started = clock_seconds();
        app_press_key(&app, PRESS_LEFT, 0);
        double stepped = clock_seconds();
        Canvas canvas = app_draw(&app);
        canvas_free(&canvas);
        step = fmax(step, stepped - started);
        frame = fmax(frame, clock_seconds() - stepped);
    }
    print_time(phrase("slowest step back %s", what).text, step);
    print_time("slowest frame in that run", frame);
    app_free(&app);
}

static void bench_time_travel(void) {
    write_scenario("[gpu]\npreset = v100\nsms = 1\n[array.x]\nlength = 1024\n[kernel]\nthreads = "
                   "1024\nblocks = 2\ncode =\n loop: ld.f32 a, x[%tid.x]\n",
                   " fma.f32 b%1$d, a, a, b%1$d\n", 8);
    FILE *file = fopen("big.ini", "a");
    if (!file)
        exit(1);
    fputs(" add.s32 n, n, 1\n setp.lt.s32 p, n, 4000\n @p bra loop\n", file);
    fclose(file);
    time_steps_back("in a million cycles on one SM", NEVER, 3);
    write_scenario(
        "[gpu]\npreset = v100\n[array.x]\nlength = 1 << 26\nfill = i % 100\n[array.y]\nlength = 1 "
        "<< 26\nfill = 1\n"
        "[kernel]\nthreads = 256\nblocks = 1 << 18\ncode =\n mad.s32 i, %ctaid.x, 256, %tid.x\n"
        " ld.f32 a, x[i]\n ld.f32 b, y[i]\n fma.f32 b, a, 2.0, b\n st.f32 y[i], b\n",
        "", 0);
    time_steps_back("on 80 SMs with 512 MiB", 1150000, 0);
}

void bench_waits(void) {
    bench_commands();
    bench_grading();
    bench_cuda();
    bench_loading();
    bench_time_travel();
}
