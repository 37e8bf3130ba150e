/* The checked rates of kernels that lean on one feature, against those of ordinary kernels. */
#include "bench.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>

static const char *const ORDINARY[] = {"saxpy", "stencil", "reduction"};
static const char *const FEATURES[] = {
    "bytes",           "pixels",         "strided bytes",  "transposed bytes", "byte table",
    "shorts",          "textures",       "volume",         "layers",           "shuffles",
    "tile shuffles",   "tile syncs",     "masked syncs",   "block barrier",    "device barrier",
    "shared atomics",  "global atomics", "fenced atomics", "fenced bins",      "cas loops",
    "float atomics",   "tickets",        "maths",          "double maths",     "async copies",
    "undefined values"};

static double least_printed(Phrase command) {
    double least = INFINITY;
    for (int round = 0; round < ROUNDS; round++)
        least = fmin(least, printed_number(command));
    return least;
}

static double launch_seconds(const char *feature, const char *options) {
    return least_printed(phrase("'%s' exec --values-only -j 1 %s '%s/tests/bench/features.cu' '%s'",
                                program, options, source, feature));
}

/* In millions of warp instructions a second. */
static double checked_rate(const char *feature) {
    double seconds = launch_seconds(feature, "--report report.json");
    json_t *report = json_load_file("report.json", 0, NULL);
    json_int_t instructions = 0;
    if (json_unpack(report, "{s:[{s:I}]}", "launches", "warp_instructions", &instructions) != 0)
        exit(1);
    json_decref(report);
    return (double)instructions / seconds / 1e6;
}

static void print_tensors(void) {
    if (!can_run(phrase("cc -o blas_host '%s/tests/bench/blas_host.c' $(pkg-config --cflags --libs "
                        "openblas)",
                        source)
                     .text,
                 "tensor products, as OpenBLAS is not installed"))
        return;
    double theirs = least_printed(phrase("env OPENBLAS_NUM_THREADS=1 ./blas_host 1024"));
    printf(
        "A tensor product of 1,024 cubed runs at %.3f of OpenBLAS's rate, and %.3f with checks.\n",
        theirs / launch_seconds("tensors", "--no-hazards"), theirs / launch_seconds("tensors", ""));
}

void bench_features(void) {
    if (!can_run("nvcc --version", "features, as nvcc is not on the PATH"))
        return;
    printf("Checked, with no clock, on one core:\n%-22s%18s%14s\n", "kernel", "million a second",
           "of ordinary");
    double ordinary = 1;
    const size_t count = COUNT(ORDINARY);
    for (size_t i = 0; i < count; i++) {
        double rate = checked_rate(ORDINARY[i]);
        printf("%-22s%18.1f\n", ORDINARY[i], rate);
        ordinary *= pow(rate, 1 / (double)count);
    }
    for (size_t i = 0; i < COUNT(FEATURES); i++) {
        double rate = checked_rate(FEATURES[i]);
        printf("%-22s%18.1f%14.2f\n", FEATURES[i], rate, rate / ordinary);
    }
    print_tensors();
    puts("");
}
