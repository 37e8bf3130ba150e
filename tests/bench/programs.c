/* Whole programs under the default exec, beside an earlier build of Warploom. */
#include "bench.h"

#include <glob.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Each build has a cache of its own, so that neither meets what the other has compiled. */
static Phrase exec_command(const char *build, const char *cache, const char *path) {
    return phrase("env XDG_CACHE_HOME=\"$PWD/%s\" '%s' exec '%s'", cache, build, path);
}

/* The builds take turns, so that a machine whose speed drifts slows both alike. The first round
 * fills the caches, so the best has no time of nvcc's. Returns the speed-up, or 1 with no baseline.
 */
static double print_program(const char *path, const char *baseline) {
    Cost now = {0}, before = {0};
    for (int round = 0; round < ROUNDS; round++) {
        now = best(now, measure(exec_command(program, "now", path), 0));
        if (baseline)
            before = best(before, measure(exec_command(baseline, "before", path), 0));
    }
    printf("%-22s%10.2f%11.2f", strrchr(path, '/') + 1, now.wall, now.processor);
    if (baseline)
        printf("%10.2f%15.2f", before.wall, before.wall / now.wall);
    puts("");
    return baseline ? before.wall / now.wall : 1;
}

void bench_programs(void) {
    if (!can_run("nvcc --version", "whole programs, as nvcc is not on the PATH"))
        return;
    const char *baseline = getenv("BASELINE");
    if (!can_run("test -n \"$BASELINE\" && \"$BASELINE\" --version",
                 "an earlier build, as BASELINE is not the absolute path of one"))
        baseline = NULL;
    glob_t found;
    if (glob(phrase("%s/tests/bench/programs/*.cu", source).text, 0, NULL, &found) != 0)
        exit(1);
    printf("Seconds of the default exec:\n%-22s%10s%11s%s\n", "program", "wall", "processor",
           baseline ? "  baseline  times as fast" : "");
    double product = 1;
    for (size_t i = 0; i < found.gl_pathc; i++)
        product *= print_program(found.gl_pathv[i], baseline);
    if (baseline)
        printf("%-53s%15.2f\n", "geometric mean", pow(product, 1 / (double)found.gl_pathc));
    puts("");
    globfree(&found);
}
