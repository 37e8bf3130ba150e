/* The engines against llvm-mca, and how their time grows. */
#include "bench.h"

#include <math.h>
#include <stdlib.h>

enum { MCA_INSTRUCTIONS = 2000000 };

/* Oclgrind is too slow for more than the scale 1. */
static const struct {
    const char *name;
    int scale;
} CASES[] = {{"saxpy", 48}, {"matmul", 3}, {"fma", 48}};

typedef struct {
    const char *name, *options;
    enum { ALWAYS, WITH_TOOLKIT, WITH_OCLGRIND } when;
} Engine;

static const Engine ENGINES[] = {
    {"timed", "--no-hazards", ALWAYS},
    {"timed, machine code", "--no-hazards --set kernel.machine_code=yes", WITH_TOOLKIT},
    {"values", "--values-only --no-hazards -j 1", ALWAYS},
    {"values and hazards", "--values-only -j 1", ALWAYS},
    {"Oclgrind", "", WITH_OCLGRIND},
    {"Oclgrind, data races", "--data-races", WITH_OCLGRIND}};

static double instructions_reported(void) {
    FILE *file = fopen("out", "r");
    char line[256], digits[32] = "0";
    while (file && fgets(line, sizeof line, file) &&
           sscanf(line, " \"warp_instructions\": %31[0-9]", digits) != 1)
        continue;
    if (file)
        fclose(file);
    return strtod(digits, NULL);
}

static Phrase case_command(const char *name, int scale, const char *options) {
    return phrase("'%s' run '%s/tests/bench/%s.ini' --json --set params.scale=%d %s", program,
                  source, name, scale, options);
}

/* Oclgrind's kernels are counted in our warp instructions. */
static double speed_of(const Engine *engine, int index, double *mebibytes) {
    bool is_peer = engine->when == WITH_OCLGRIND;
    Cost cost = measure(case_command(CASES[index].name, is_peer ? 1 : CASES[index].scale,
                                     is_peer ? "" : engine->options),
                        0);
    double instructions = instructions_reported();
    if (is_peer)
        cost = measure(phrase("env -C '%s/tests/bench' oclgrind-kernel --num-threads 1 %s %s.sim",
                              source, engine->options, CASES[index].name),
                       0);
    *mebibytes = fmax(*mebibytes, cost.mebibytes);
    return instructions / cost.processor;
}

/* The rounds take turns, so that a machine whose speed drifts slows all alike. */
void bench_engines(void) {
    const bool is_there[] = {
        [ALWAYS] = true,
        [WITH_TOOLKIT] = can_run("ptxas --version >out && nvdisasm --version",
                                 "machine code, as there is no ptxas or no nvdisasm"),
        [WITH_OCLGRIND] = can_run("oclgrind-kernel --version", "Oclgrind, as it is not installed")};
    double yardstick = 0, speeds[COUNT(ENGINES)][COUNT(CASES)] = {{0}},
           mebibytes[COUNT(ENGINES)] = {0};
    for (int round = 0; round < ROUNDS; round++) {
        Cost cost = measure(
            phrase("llvm-mca -mcpu=skylake -iterations=200000 '%s/tests/bench/llvm-mca-loop.s'",
                   source),
            0);
        yardstick = fmax(yardstick, MCA_INSTRUCTIONS / cost.processor);
        for (size_t engine = 0; engine < COUNT(ENGINES); engine++)
            for (int i = 0; i < (int)COUNT(CASES) && is_there[ENGINES[engine].when]; i++)
                if (round == 0 || ENGINES[engine].when != WITH_OCLGRIND)
                    speeds[engine][i] =
                        fmax(speeds[engine][i], speed_of(&ENGINES[engine], i, &mebibytes[engine]));
    }
    printf("Warp instructions for each processor second, over llvm-mca's %.0f:\n%-22s", yardstick,
           "engine");
    for (size_t i = 0; i < COUNT(CASES); i++)
        printf("%9s", CASES[i].name);
    printf("%16s%10s\n", "geometric mean", "peak MiB");
    for (size_t engine = 0; engine < COUNT(ENGINES); engine++) {
        if (!is_there[ENGINES[engine].when])
            continue;
        double product = 1;
        printf("%-22s", ENGINES[engine].name);
        for (size_t i = 0; i < COUNT(CASES); i++) {
            printf("%9.3g", speeds[engine][i] / yardstick);
            product *= speeds[engine][i] / yardstick;
        }
        printf("%16.3g%10.0f\n", cbrt(product), mebibytes[engine]);
    }
    puts("");
}

/* Ten short runs against one long one, in turns: a short run alone can be lucky. */
static void print_tenfold(const char *what, Phrase once, Phrase tenfold) {
    double short_runs = 0, long_runs = 0;
    for (int round = 0; round < ROUNDS; round++) {
        for (int run = 0; run < 10; run++)
            short_runs += measure(once, 0).processor;
        long_runs += measure(tenfold, 0).processor;
    }
    printf("%-44s %8.1f times as long\n", what, 10 * long_runs / short_runs);
}

/* Two runs side by side share nothing, so they show what the machine's second core can give. */
static void print_two_cores(const char *name, int scale) {
    Phrase alone = case_command(name, scale, "--values-only --no-hazards -j 1");
    Cost one = {0}, two = {0}, pair = {0};
    for (int round = 0; round < ROUNDS; round++) {
        one = best(one, measure(alone, 0));
        two = best(two, measure(case_command(name, scale, "--values-only --no-hazards -j 2"), 0));
        pair = best(pair, measure(phrase("sh -c \"seq 2 | xargs -P 2 -I {} %s\"", alone.text), 0));
    }
    printf("%-44s %8.2f times as fast; two separate runs %.2f\n",
           phrase("values of %s on two cores", name).text, one.wall / two.wall,
           2 * one.wall / pair.wall);
}

static Phrase launches_command(int launches) {
    return phrase("'%s' exec '%s/tests/bench/launches.cu' %d", program, source, launches);
}

void bench_scaling(void) {
    print_tenfold("saxpy with ten times the work", case_command("saxpy", 8, "--no-hazards"),
                  case_command("saxpy", 80, "--no-hazards"));
    print_tenfold("fma with ten times the work", case_command("fma", 8, "--no-hazards"),
                  case_command("fma", 80, "--no-hazards"));
    if (can_run("nvcc --version", "launches, as nvcc is not on the PATH")) {
        measure(launches_command(1), 0);
        print_tenfold("ten times the launches", launches_command(1000), launches_command(10000));
    }
    /* saxpy is left out, as half of its time goes on filling its arrays. */
    for (size_t i = 1; i < COUNT(CASES); i++)
        print_two_cores(CASES[i].name, (i == 1 ? 2 : 8) * CASES[i].scale);
    puts("");
}
