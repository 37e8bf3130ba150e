/* make accuracy: every published figure against its preset. It fails if the README states
 * other figures than it measures, or if a mean is off its mark. */
#include "hardware/cards.h"
#include "hardware/published.h"
#include "host/allocation.h"
#include "host/files.h"
#include "host/threads.h"

#include <math.h>
#include <stdlib.h>

/* The mean error of whole kernels, and the mean and the worst of microbenchmarks. */
#define MOST_WHOLE_ERROR 0.09
#define MOST_MEAN_ERROR 0.04
#define MOST_ERROR 0.25

typedef struct {
    const char *folder;
    Measurement rows[MAX_ROWS];
    WholeRow whole[MAX_WHOLE_ROWS];
    CountRow counts[MAX_WHOLE_ROWS];
    int count;
    int kernels; /* the first rows of `whole`, which are scenarios; the rest are programs */
    bool wants_only_good; /* of the whole kernels, as the README's figures come from those */
} Survey;

static void require(bool has_run, const Error *error) {
    if (has_run)
        return;
    error_print(stderr, error);
    exit(2);
}

static void simulate_whole(void *context, int index) {
    Survey *survey = context;
    WholeRow *row = &survey->whole[index];
    Error error;
    if (index >= survey->kernels)
        require(cards_simulate(phrase("%s/cards", survey->folder).text, row, &error), &error);
    for (int as_machine_code = 0; index < survey->kernels && as_machine_code < 2; as_machine_code++)
        require(
            whole_simulate(phrase("%s/whole", survey->folder).text, row, as_machine_code, &error),
            &error);
}

static void print_whole(void *context, int index) {
    const Survey *survey = context;
    const WholeRow *row = &survey->whole[index];
    bool is_kernel = index < survey->kernels;
    printf("%-10s %-27s %-23s %-5s %10.1f %+7.1f%%", row->family,
           is_kernel ? row->variant : row->settings, row->gpu, row->quality, row->real,
           100 * whole_error(row, true));
    if (is_kernel)
        printf(" %+7.1f%%", 100 * whole_error(row, false));
    putchar('\n');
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

/* Those rows from `first` up to `end` that have the quality, and the family and the GPU if given.
 */
typedef struct {
    const WholeRow *first, *end;
    const char *quality, *family, *gpu;
} Selection;

typedef struct {
    int rows, pairs, ranked_rightly;
    double mean, worst;
} Score;

static bool is_selected(Selection selection, const WholeRow *row) {
    return strcmp(selection.quality, row->quality) == 0 &&
           (!selection.family || strcmp(selection.family, row->family) == 0) &&
           (!selection.gpu || strcmp(selection.gpu, row->gpu) == 0);
}

static Score score_of(Selection selection, bool as_machine_code) {
    Score score = {0};
    double sum = 0;
    for (const WholeRow *row = selection.first; row < selection.end; row++) {
        if (!is_selected(selection, row))
            continue;
        sum += fabs(whole_error(row, as_machine_code));
        score.mean = sum / ++score.rows;
        score.worst = fmax(score.worst, fabs(whole_error(row, as_machine_code)));
        for (const WholeRow *other = selection.first; other < selection.end; other++) {
            /* A pair counts with its weaker row, or else with its later one. */
            int order = strcmp(row->quality, other->quality);
            if (!is_pair_of_rows(row, other) || order < 0 || (order == 0 && other > row))
                continue;
            score.pairs++;
            score.ranked_rightly +=
                (row->real < other->real) ==
                (row->simulated[as_machine_code] < other->simulated[as_machine_code]);
        }
    }
    return score;
}

/* Prints a line for the rows, if there are any, and returns their score as machine code. */
static Score print_score(Selection selection, bool has_ptx) {
    Score score = score_of(selection, true);
    if (score.rows == 0)
        return score;
    printf("%-23s %-5s %4d %5d",
           selection.family ? selection.family
           : selection.gpu  ? selection.gpu
                            : "all",
           selection.quality, score.rows, score.pairs);
    for (int code = 1; code >= !has_ptx; code--) {
        Score each = score_of(selection, code);
        printf(" %7.1f%% %6.1f%% %6d", 100 * each.mean, 100 * each.worst, each.ranked_rightly);
    }
    putchar('\n');
    return score;
}

/* Prints a heading, and the scores of the good rows by family or by GPU. */
static void print_groups(const char *title, Selection good, bool by_gpu, bool has_ptx) {
    printf("\n%-29s %4s %5s %8s %7s %6s%s\n", title, "rows", "pairs", "mean", "worst", "right",
           has_ptx ? "   and as PTX" : "");
    for (const WholeRow *row = good.first; row < good.end; row++) {
        Selection group = good;
        group.family = by_gpu ? NULL : row->family;
        group.gpu = by_gpu ? row->gpu : NULL;
        const WholeRow *leader = good.first;
        while (leader < good.end && !is_selected(group, leader))
            leader++;
        if (leader == row)
            print_score(group, has_ptx);
    }
}

/* Prints the scores of one folder's rows. Returns whether its good rows meet the targets. */
static bool print_folder(const char *title, const WholeRow *first, const WholeRow *end,
                         bool has_ptx) {
    Selection good = {.first = first, .end = end, .quality = "good"};
    print_groups(title, good, false, has_ptx);
    print_score((Selection){.first = first, .end = end, .quality = "micro"}, has_ptx);
    print_score((Selection){.first = first, .end = end, .quality = "weak"}, has_ptx);
    Score score = print_score(good, has_ptx);
    bool is_met =
        score.rows && score.mean <= MOST_WHOLE_ERROR && score.ranked_rightly == score.pairs;
    if (!is_met)
        printf("The good rows must be within %.0f%%, with all pairs right.\n",
               100 * MOST_WHOLE_ERROR);
    return is_met;
}

/* Returns how many of the rows are left. */
static int drop_unwanted(const Survey *survey, WholeRow *rows, int count) {
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (!survey->wants_only_good || strcmp(rows[i].quality, "good") == 0)
            rows[kept++] = rows[i];
    return kept;
}

static bool survey_whole_kernels(Survey *survey) {
    survey->kernels = drop_unwanted(
        survey, survey->whole, whole_read(phrase("%s/whole", survey->folder).text, survey->whole));
    WholeRow *programs = survey->whole + survey->kernels;
    survey->count =
        survey->kernels + drop_unwanted(survey, programs,
                                        cards_read(phrase("%s/cards", survey->folder).text,
                                                   programs, MAX_WHOLE_ROWS - survey->kernels));
    printf("%-10s %-27s %-23s %-5s %10s %8s %8s\n", "family", "variant", "gpu", "", "real",
           "machine", "PTX");
    threads_run_jobs(&(ThreadJobs){survey->count, threads_processor_count(), survey, simulate_whole,
                                   print_whole});
    Selection good = {
        .first = survey->whole, .end = survey->whole + survey->count, .quality = "good"};
    bool is_met = print_folder("whole kernels", good.first, programs, true);
    is_met &= print_folder("whole programs", programs, good.end, false);
    print_groups("both, by GPU", good, true, false);
    Score all = print_score(good, false);
    good.end = programs;
    Score ptx = score_of(good, false);
    is_met &= is_in_readme(phrase(
        "Against %d published timings of whole kernels on real GPUs, the mean error is %.0f%%",
        all.rows, 100 * all.mean));
    return is_in_readme(phrase("The %d of them that can also be timed as PTX are then %.0f%% off.",
                               ptx.rows, 100 * ptx.mean)) &&
           is_met;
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
    } parts[] = {{"whole", "", survey_whole_kernels},
                 {"counts", "", survey_counts},
                 {"published", "/published", survey_microbenchmarks}};
    static Survey survey;
    text_start();
    if (argc < 2) {
        fputs("usage: accuracy tests/hardware [whole [good] | counts | published]\n", stderr);
        return 2;
    }
    survey.wants_only_good = argc > 3 && strcmp(argv[3], "good") == 0;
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
