#include "cuda/session/time_table.h"

#include "report/summary.h"

#include <math.h>

/* In microseconds. Less than this is a rounding error. */
#define LEAST_TIME 1e-3

static TimeRowKind row_of(const TimelineEntry *entry) {
    static const TimeRowKind by_kind[TIMELINE_KIND_COUNT] = {[TIMELINE_LAUNCH] = TIME_KERNELS,
                                                             [TIMELINE_LIBRARY] = TIME_LIBRARIES,
                                                             [TIMELINE_SET] = TIME_SETS,
                                                             [TIMELINE_MIGRATION] = TIME_MIGRATIONS,
                                                             [TIMELINE_MAPPED] = TIME_MAPPED};
    switch (entry->kind == TIMELINE_COPY ? entry->direction : DIRECTION_NONE) {
    case DIRECTION_TO_GPU: return entry->is_pageable ? TIME_PAGEABLE_TO_GPU : TIME_PINNED_TO_GPU;
    case DIRECTION_TO_HOST: return entry->is_pageable ? TIME_PAGEABLE_TO_HOST : TIME_PINNED_TO_HOST;
    case DIRECTION_WITHIN_GPU: return TIME_WITHIN_GPU;
    case DIRECTION_WITHIN_HOST: return TIME_WITHIN_HOST;
    default: return by_kind[entry->kind];
    }
}

/* While a command is ready but has not started, another one holds its engine or its room. So the
 * GPU waits for the host exactly when no command is between being ready and its end. */
TimeTable time_table_of(const Timeline *timeline) {
    TimeTable table = {0};
    TimeRow *rows = table.rows;
    EACH (const TimelineEntry, entry, *timeline) {
        if (!timeline_is_command(entry))
            continue;
        TimeRow *row = &rows[row_of(entry)];
        row->count++;
        row->bytes += entry->bytes;
        row->microseconds += entry->microseconds;
        row->is_estimated |= entry->is_estimated;
        rows[TIME_LAUNCHING].count += entry->overhead > 0;
        rows[TIME_LAUNCHING].microseconds += entry->overhead;
        rows[TIME_WAITING].microseconds += fmax(entry->ready - table.microseconds, 0);
        table.microseconds = fmax(table.microseconds, timeline_end(entry));
    }
    rows[TIME_OVERLAP].microseconds = table.microseconds;
    for (int i = 0; i < TIME_OVERLAP; i++)
        rows[TIME_OVERLAP].microseconds -= rows[i].microseconds;
    return table;
}

void time_table_print(FILE *out, const TimeTable *table) {
    static const char *const labels[TIME_ROW_COUNT] = {
#define X(id, label) label,
        TIME_ROWS(X)
#undef X
    };
    static const char format[] = "  %-28s  %9s  %11s  %9s  %5s\n";
    if (table->microseconds < LEAST_TIME)
        return;
    fprintf(out, "\nwarploom: %s from the first command to the last\n",
            summary_time(table->microseconds).text);
    fprintf(out, format, "spent on", "count", "size", "time", "share");
    for (int i = 0; i < TIME_ROW_COUNT; i++) {
        const TimeRow *row = &table->rows[i];
        double time = fabs(row->microseconds);
        const char *sign = i == TIME_OVERLAP ? "-" : "";
        if (row->count || time >= LEAST_TIME)
            fprintf(out, format, labels[i], row->count ? phrase_number(row->count).text : "",
                    row->bytes ? phrase_bytes(row->bytes).text : "",
                    phrase("%s%s", row->is_estimated ? "~" : sign,
                           time < LEAST_TIME ? "<0.001 us" : summary_time(time).text)
                        .text,
                    phrase("%s%s", sign, phrase_percent(time / table->microseconds).text).text);
    }
}
