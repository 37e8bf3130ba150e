/* make accuracy: every published figure against its preset. It fails if the README states
 * other figures than it measures, or if a mean is off its mark. */
#include "hardware/published.h"
#include "hardware/whole.h"
#include "host/allocation.h"
#include "host/files.h"
#include "host/threads.h"

#include <math.h>
#include <stdlib.h>

#define MOST_MEAN_ERROR 0.05
#define MOST_ERROR 0.25

typedef struct {
    const char *folder;
    Measurement rows[MAX_ROWS];
    WholeRow whole[MAX_WHOLE_ROWS];
    CountRow counts[MAX_WHOLE_ROWS];
    int count;
} Survey;

static void require(bool has_run, const Error *error) {
    if (has_run)
        return;
    error_print(stderr, error);
    exit(2);
}

static void simulate_whole(void *context, int index) {
    Survey *survey = context;
    Error error;
    for (int as_machine_code = 0; as_machine_code < 2; as_machine_code++)
        require(whole_simulate(survey->folder, &survey->whole[index], as_machine_code, &error),
                &error);
}

static void print_whole(void *context, int index) {
    const WholeRow *row = &((Survey *)context)->whole[index];
    printf("%-10s %-13s %-23s %-4s %10.1f %+7.1f%% %+7.1f%%\n", row->family, row->variant, row->gpu,
           row->quality, row->real, 100 * whole_error(row, true), 100 * whole_error(row, false));
    fflush(stdout);
}

static bool is_in_readme(Phrase claim) {
    Arena arena = allocation_arena();
    const char *text = (const char *)file_read(&arena, SOURCE_DIR "/README.md").at;
    bool is_there = text && strstr(span_prose(&arena, span_literal(text)), claim.text);
    if (!is_there)
        printf("README.md must say: %s\n", claim.text);
    arena_free(&arena);
    return is_there;
}

/* Null matches every family. Returns whether machine code ranks all pairs rightly, and for all the
 * good rows, also whether the README has their figures. */
static bool print_family(const Survey *survey, const char *family, const char *quality) {
    double sums[2] = {0}, worst[2] = {0};
    int count = 0, pairs = 0, ranked[2] = {0};
    for (const WholeRow *row = survey->whole; row < survey->whole + survey->count; row++) {
        if ((family && strcmp(family, row->family) != 0) || strcmp(quality, row->quality) != 0)
            continue;
        count++;
        for (int code = 0; code < 2; code++) {
            sums[code] += fabs(whole_error(row, code));
            worst[code] = fmax(worst[code], fabs(whole_error(row, code)));
            for (const WholeRow *other = survey->whole; other < survey->whole + survey->count;
                 other++) {
                /* A pair counts with its weaker row, or else with its later one. */
                int order = strcmp(quality, other->quality);
                if (!is_pair_of_rows(row, other) || order < 0 || (order == 0 && other > row))
                    continue;
                pairs += code;
                ranked[code] +=
                    (row->real < other->real) == (row->simulated[code] < other->simulated[code]);
            }
        }
    }
    if (count)
        printf("%-10s %-4s %4d %5d", family ? family : "all", quality, count, pairs);
    for (int code = 1; count && code >= 0; code--)
        printf(" %7.1f%% %6.1f%% %6d%s", 100 * sums[code] / count, 100 * worst[code], ranked[code],
               code ? "" : "\n");
    return ranked[1] == pairs &&
           (family || strcmp(quality, "good") != 0 ||
            is_in_readme(
                phrase("Against %d published timings of whole kernels on real GPUs, the mean "
                       "error is %.1f%% when it times NVIDIA's machine code, and %.1f%% when it "
                       "times PTX.",
                       count, 100 * sums[1] / count, 100 * sums[0] / count)));
}

static bool survey_whole_kernels(Survey *survey) {
    survey->count = whole_read(survey->folder, survey->whole);
    printf("%-10s %-13s %-23s %-4s %10s %8s %8s\n", "family", "variant", "gpu", "", "real",
           "machine", "PTX");
    threads_run_jobs(&(ThreadJobs){survey->count, threads_processor_count(), survey, simulate_whole,
                                   print_whole});
    printf("\n%26s %-23s %s\n", "", "machine code", "PTX");
    printf("%-10s %-4s %4s %5s %8s %7s %6s %8s %7s %6s\n", "family", "", "rows", "pairs", "mean",
           "worst", "right", "mean", "worst", "right");
    for (const WholeRow *row = survey->whole; row < survey->whole + survey->count; row++)
        if (row == survey->whole || strcmp(row->family, row[-1].family) != 0)
            print_family(survey, row->family, "good");
    print_family(survey, NULL, "weak");
    return print_family(survey, NULL, "good") && survey->count;
}

static void simulate_count(void *context, int index) {
    Survey *survey = context;
    Error error;
    require(count_simulate(survey->folder, &survey->counts[index], &error), &error);
}

static void print_count(void *context, int index) {
    const CountRow *row = &((Survey *)context)->counts[index];
    printf("%-18s sm_%d %-8s %9.0f %9.0f\n", row->kernel, row->chip,
           row->diverges ? "diverges" : "", row->published, row->simulated);
}

static bool survey_counts(Survey *survey) {
    double worst[2] = {0};
    survey->count = counts_read(survey->folder, survey->counts);
    printf("\n%-33s %9s %9s\n", "warp instructions of machine code", "reference", "simulated");
    threads_run_jobs(&(ThreadJobs){survey->count, threads_processor_count(), survey, simulate_count,
                                   print_count});
    for (const CountRow *row = survey->counts; row < survey->counts + survey->count; row++)
        worst[row->diverges] =
            fmax(worst[row->diverges], fabs(row->simulated / row->published - 1));
    printf("All results are right. The counts differ by up to %.1f%%, and by %.1f%% where lanes "
           "diverge.\n\n",
           100 * worst[0], 100 * worst[1]);
    return worst[0] == 0 && worst[1] == 0 && survey->count;
}

static void simulate(void *context, int index) {
    Survey *survey = context;
    Error error;
    require(published_simulate(survey->folder, &survey->rows[index], &error), &error);
}

static void print_row(void *context, int index) {
    const Measurement *row = &((Survey *)context)->rows[index];
    printf("%-13s %-10s %-35s %10.0f %10.0f %+6.1f%%\n", row->scenario, row->gpu, row->settings,
           row->real, row->simulated, 100 * published_error(row));
    fflush(stdout);
}

/* Null matches every scenario, or every GPU. Returns whether the rows meet the targets. */
static bool print_group(const Survey *survey, const char *scenario, const char *gpu) {
    double sum = 0, worst = 0;
    int count = 0;
    for (const Measurement *row = survey->rows; row < survey->rows + survey->count; row++) {
        if ((scenario && strcmp(scenario, row->scenario) != 0) ||
            (gpu && strcmp(gpu, row->gpu) != 0))
            continue;
        sum += fabs(published_error(row));
        worst = fmax(worst, fabs(published_error(row)));
        count++;
    }
    printf("%-13s %-10s %4d %6.1f%% %6.1f%%\n", scenario ? scenario : "all", gpu ? gpu : "all",
           count, 100 * sum / count, 100 * worst);
    return sum / count <= MOST_MEAN_ERROR && worst <= MOST_ERROR;
}

static bool survey_microbenchmarks(Survey *survey) {
    survey->count = published_read(survey->folder, survey->rows);
    printf("%-13s %-10s %-35s %10s %10s %7s\n", "experiment", "gpu", "settings", "real",
           "simulated", "error");
    threads_run_jobs(
        &(ThreadJobs){survey->count, threads_processor_count(), survey, simulate, print_row});
    printf("\n%-13s %-10s %4s %7s %7s\n", "experiment", "gpu", "rows", "mean", "worst");
    for (const Measurement *row = survey->rows; row < survey->rows + survey->count; row++)
        if (row == survey->rows || strcmp(row->scenario, row[-1].scenario) != 0 ||
            strcmp(row->gpu, row[-1].gpu) != 0)
            print_group(survey, row->scenario, row->gpu);
    for (const Measurement *row = survey->rows;
         row < survey->rows + survey->count && strcmp(row->scenario, survey->rows->scenario) == 0;
         row++)
        if (row == survey->rows || strcmp(row->gpu, row[-1].gpu) != 0)
            print_group(survey, NULL, row->gpu);
    return print_group(survey, NULL, NULL) && survey->count;
}

int main(int argc, char **argv) {
    static const struct {
        const char *name, *folder;
        bool (*run)(Survey *survey);
    } parts[] = {{"whole", "/whole", survey_whole_kernels},
                 {"counts", "", survey_counts},
                 {"published", "/published", survey_microbenchmarks}};
    static Survey survey;
    text_start();
    if (argc < 2) {
        fputs("usage: accuracy tests/hardware [whole | counts | published]\n", stderr);
        return 2;
    }
    bool is_met = true;
    for (size_t i = 0; i < COUNT(parts); i++) {
        static Phrase folder;
        folder = phrase("%s%s", argv[1], parts[i].folder);
        survey.folder = folder.text;
        if (argc == 2 || strcmp(argv[2], parts[i].name) == 0)
            is_met &= parts[i].run(&survey);
    }
    return !is_met;
}
