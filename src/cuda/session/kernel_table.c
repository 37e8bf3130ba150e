#include "cuda/session/kernel_table.h"

#include "report/advice_report.h"
#include "report/summary.h"

#include <stdlib.h>

enum {
    COLUMN_KERNEL,
    COLUMN_LAUNCHES,
    COLUMN_SHAPE,
    COLUMN_TIME,
    COLUMN_SHARE,
    COLUMN_OCCUPANCY,
    COLUMN_BOTTLENECK,
    COLUMN_LINE,
    COLUMNS
};

void kernel_table_add(KernelTable *table, const LaunchRecord *record) {
    const Name *known = names_find(&table->by_name, span_literal(record->kernel));
    KernelRow *row = known ? &table->rows.items[known->value] : APPEND(table->arena, table->rows);
    row->has_other_shapes |= known && strcmp(row->longest.shape, record->shape) != 0;
    if (!known ||
        (row->longest.outcome == OUTCOME_FINISHED &&
         (record->outcome != OUTCOME_FINISHED || record->microseconds > row->longest.microseconds)))
        row->longest = launch_record_copy(table->arena, record);
    if (!known)
        names_set(&table->by_name, table->arena, span_literal(row->longest.kernel),
                  table->rows.count - 1);
    row->launches++;
    row->microseconds += record->microseconds;
    row->weighted_occupancy += record->microseconds * record->occupancy;
    row->is_estimated |= record->is_estimated;
    table->launches++;
    table->unfinished += record->outcome != OUTCOME_FINISHED;
    table->saved += record->is_saved;
    table->microseconds += record->microseconds;
}

static int by_time(const void *left, const void *right) {
    const KernelRow *a = left, *b = right;
    return a->microseconds == b->microseconds
               ? (a->longest.number > b->longest.number) - (a->longest.number < b->longest.number)
               : (a->microseconds < b->microseconds) - (a->microseconds > b->microseconds);
}

/* Row -1 is the heading. A launch that was not timed has only the columns before the time. */
static Phrase cell(const KernelTable *table, int index, int column) {
    enum { WIDEST_LINE = 48 };
    static const char *const headings[COLUMNS] = {"kernel",     "launches",      "shape",
                                                  "time",       "share",         "occupancy",
                                                  "bottleneck", "costliest line"};
    if (index < 0)
        return phrase("%s", headings[column]);
    const KernelRow *row = &table->rows.items[index];
    const LaunchRecord *longest = &row->longest;
    if (column == COLUMN_BOTTLENECK && longest->outcome != OUTCOME_FINISHED)
        return phrase("(%s)", OUTCOME_NAMES[longest->outcome]);
    switch (column < COLUMN_TIME || longest->has_clock ? column : COLUMNS) {
    case COLUMN_KERNEL: return summary_short_name(longest->kernel, WIDEST_KERNEL_NAME);
    case COLUMN_LAUNCHES: return phrase_number(row->launches);
    case COLUMN_SHAPE: return phrase("%s%s", longest->shape, row->has_other_shapes ? ", ..." : "");
    case COLUMN_TIME:
        return phrase("%s%s", row->is_estimated ? "~" : "", summary_time(row->microseconds).text);
    case COLUMN_SHARE: return phrase_percent(ratio(row->microseconds, table->microseconds));
    case COLUMN_OCCUPANCY: return phrase_percent(ratio(row->weighted_occupancy, row->microseconds));
    case COLUMN_BOTTLENECK: return summary_bottleneck_name(longest->bottleneck);
    case COLUMN_LINE:
        return phrase("%s  %.*s%s", longest->line, WIDEST_LINE, longest->line_text,
                      strlen(longest->line_text) > WIDEST_LINE ? "..." : "");
    default: return phrase("-");
    }
}

void kernel_table_print(FILE *out, KernelTable *table, const char *gpu) {
    static const bool is_number[COLUMNS] = {[COLUMN_LAUNCHES] = true,
                                            [COLUMN_TIME] = true,
                                            [COLUMN_SHARE] = true,
                                            [COLUMN_OCCUPANCY] = true};
    if (table->rows.count == 0)
        return;
    qsort(table->rows.items, table->rows.count, sizeof(KernelRow), by_time);
    int widths[COLUMNS] = {0};
    bool is_estimated = false;
    for (int index = -1; index < table->rows.count; index++) {
        is_estimated |= index >= 0 && table->rows.items[index].is_estimated;
        for (int column = 0; column + 1 < COLUMNS; column++)
            widths[column] = MAX(widths[column], text_width(cell(table, index, column).text));
    }
    fprintf(out, "\nwarploom: %s on the ", phrase_count(table->launches, "launch").text);
    text_print(out, gpu);
    fprintf(out, "%s%s\n",
            table->microseconds > 0
                ? phrase(", %s in all", summary_time(table->microseconds).text).text
                : "",
            is_estimated ? " (~ is estimated; --exact times everything)" : "");
    for (int index = -1; index < table->rows.count; index++) {
        for (int column = 0; column < COLUMNS; column++) {
            fputs("  ", out);
            text_print_padded(out, cell(table, index, column).text,
                              is_number[column] ? widths[column] : -widths[column]);
        }
        fputc('\n', out);
    }
}

/* A piece of advice on a kernel, with the share of all kernels' time that it would save. */
typedef struct {
    const KernelRow *row;
    const Advice *advice;
    double saving;
} RankedAdvice;

static int by_saving(const void *left, const void *right) {
    const RankedAdvice *a = left, *b = right;
    return a->saving == b->saving ? (a->advice > b->advice) - (a->advice < b->advice)
                                  : (a->saving < b->saving) - (a->saving > b->saving);
}

/* A kernel's longest launch speaks for all its launches. */
void kernel_table_print_advice(FILE *out, const KernelTable *table) {
    enum { MOST_PRINTED = 4 };
    const double least_saving = 0.01, least_share_for_limit = 0.1;
    LIST(RankedAdvice) all = {0};
    bool has_debug_build = false;
    EACH (const KernelRow, row, table->rows) {
        const AdviceList *list = &row->longest.advice;
        double share = ratio(row->microseconds, table->microseconds);
        for (const Advice *advice = list->items; advice < list->items + list->count; advice++) {
            double saving = share * (1 - 1 / advice->speedup);
            bool is_debug = advice->kind == ADVICE_DEBUG_BUILD;
            if (is_debug                          ? !has_debug_build
                : advice->kind == ADVICE_AT_LIMIT ? share >= least_share_for_limit
                                                  : saving >= least_saving)
                *APPEND(table->arena, all) =
                    (RankedAdvice){.row = row, .advice = advice, .saving = saving};
            has_debug_build |= is_debug;
        }
    }
    if (!all.count)
        return;
    qsort(all.items, all.count, sizeof *all.items, by_saving);
    fputs("\nwarploom: advice on the kernels, best first\n", out);
    for (const RankedAdvice *item = all.items; item < all.items + MIN(all.count, MOST_PRINTED);
         item++)
        advice_print(out,
                     phrase("%s%s",
                            summary_short_name(item->row->longest.kernel, WIDEST_KERNEL_NAME).text,
                            item->advice->place_count ? ", " : ": ")
                         .text,
                     item->advice, SUMMARY_WIDTH);
}
