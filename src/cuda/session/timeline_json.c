#include "cuda/session/timeline_json.h"

#include "base/names.h"
#include "host/allocation.h"
#include "report/json.h"

#include <math.h>
#include <stdlib.h>

/* Perfetto keeps the id 0 for the idle task. */
enum { RANGE_TRACK = 1, HOST_TRACK, FIRST_STREAM_TRACK };

static double to_nanosecond(double microseconds) {
    return round(microseconds * 1000) / 1000;
}

/* The keys that only some entries have. */
static json_t *details_of(const TimelineEntry *entry) {
    json_t *details = json_object();
    if (entry->launch)
        json_object_set_new(details, "launch", json_integer(entry->launch));
    if (entry->is_estimated)
        json_object_set_new(details, "estimated", json_true());
    if (entry->bytes)
        json_object_set_new(details, "bytes", json_integer(entry->bytes));
    if (entry->direction)
        json_object_set_new(details, "direction", json_string(DIRECTION_NAMES[entry->direction]));
    if (entry->kind == TIMELINE_COPY && entry->direction < DIRECTION_WITHIN_GPU)
        json_object_set_new(details, "pinned", json_boolean(!entry->is_pageable));
    if (entry->line.file)
        json_object_update_new(details,
                               json_pack("{s:o, s:i}", "file", json_of_text(entry->line.file),
                                         "line", entry->line.line));
    return details;
}

static void print_item(FILE *out, json_t *item, bool *has_any) {
    fputs(*has_any ? ",\n" : "\n", out);
    json_dumpf(item, out, JSON_REAL_PRECISION(15));
    json_decref(item);
    *has_any = true;
}

void timeline_json_print_list(FILE *out, const Timeline *timeline) {
    bool has_any = false;
    fputc('[', out);
    EACH (const TimelineEntry, entry, *timeline) {
        if (!timeline_is_command(entry))
            continue;
        json_t *item = json_pack(
            "{s:s, s:o, s:i, s:f, s:f}", "kind", TIMELINE_KIND_NAMES[entry->kind], "name",
            json_of_text(entry->name), "stream", entry->stream, "start_microseconds",
            to_nanosecond(entry->start), "microseconds",
            to_nanosecond(to_nanosecond(timeline_end(entry)) - to_nanosecond(entry->start)));
        json_object_update_new(item, details_of(entry));
        print_item(out, item, &has_any);
    }
    fputs("\n]", out);
}

static int track_of(const TimelineEntry *entry) {
    return entry->kind == TIMELINE_RANGE ? RANGE_TRACK
           : entry->is_on_host           ? HOST_TRACK
                                         : FIRST_STREAM_TRACK + entry->stream;
}

static json_t *track_name(const TimelineEntry *entry) {
    int track = track_of(entry);
    Phrase name = track == RANGE_TRACK  ? phrase("NVTX")
                  : track == HOST_TRACK ? phrase("host")
                  : entry->stream       ? phrase("stream %d", entry->stream)
                                        : phrase("default stream");
    return json_pack("{s:s, s:s, s:i, s:i, s:{s:s}}", "ph", "M", "name", "thread_name", "pid",
                     entry->process, "tid", track, "args", "name", name.text);
}

/* A range may begin before the first command, and a trace has no times below 0. */
void timeline_json_print_trace(FILE *out, const Timeline *timeline) {
    Arena arena = allocation_arena();
    Names named = {0};
    bool has_any = false;
    double origin = 0;
    EACH (const TimelineEntry, entry, *timeline)
        origin = fmin(origin, entry->start);
    fputs("{\"traceEvents\": [", out);
    for (int i = 0; i < timeline->count; i++) {
        const TimelineEntry *entry = &timeline->items[i];
        int track[] = {entry->process, track_of(entry)};
        double start = to_nanosecond(entry->start - origin);
        if (names_intern(&named, &arena, track, sizeof track, i) == i)
            print_item(out, track_name(entry), &has_any);
        print_item(out,
                   json_pack("{s:s, s:o, s:s, s:f, s:f, s:i, s:i, s:o}", "ph", "X", "name",
                             json_of_text(entry->name), "cat", TIMELINE_KIND_NAMES[entry->kind],
                             "ts", start, "dur",
                             to_nanosecond(to_nanosecond(timeline_end(entry) - origin) - start),
                             "pid", track[0], "tid", track[1], "args", details_of(entry)),
                   &has_any);
    }
    fputs("\n]}\n", out);
    arena_free(&arena);
}

/* The index of the name in a table that has none at 0, or 0. */
static int index_in(const char *const *names, int count, const char *name) {
    while (--count > 0 && strcmp(names[count], name) != 0)
        continue;
    return count;
}

/* The entry's name belongs to the event. */
static bool read_event(json_t *event, TimelineEntry *entry) {
    const double longest = 1e15;
    const char *kind = "", *direction = "";
    json_int_t bytes = 0;
    int track = 0, is_pinned = true;
    if (json_unpack(event, "{s:s, s:s, s:F, s:F, s:i, s:{s?I, s?s, s?b}}", "name", &entry->name,
                    "cat", &kind, "ts", &entry->start, "dur", &entry->microseconds, "tid", &track,
                    "args", "bytes", &bytes, "direction", &direction, "pinned", &is_pinned) != 0)
        return false;
    entry->kind = (TimelineKind)index_in(TIMELINE_KIND_NAMES, TIMELINE_KIND_COUNT, kind);
    entry->direction = (Direction)index_in(DIRECTION_NAMES, DIRECTION_COUNT, direction);
    entry->stream = MAX(track, FIRST_STREAM_TRACK) - FIRST_STREAM_TRACK;
    entry->is_on_host = track < FIRST_STREAM_TRACK;
    entry->ready = entry->start;
    entry->bytes = CLAMP(bytes, 0, INT32_MAX * INT64_C(1024));
    entry->is_pageable = !is_pinned;
    return entry->kind && entry->start >= 0 && entry->microseconds >= 0 &&
           timeline_end(entry) < longest;
}

static int by_start(const void *left, const void *right) {
    const TimelineEntry *a = left, *b = right;
    return a->start != b->start     ? (a->start > b->start) - (a->start < b->start)
           : a->stream != b->stream ? a->stream - b->stream
           : a->microseconds != b->microseconds
               ? (a->microseconds > b->microseconds) - (a->microseconds < b->microseconds)
               : strcmp(a->name, b->name);
}

Timeline timeline_json_read_trace(ErrorContext *errors, const Source *trace) {
    Timeline timeline = {0};
    json_t *all = json_loads(trace->text, 0, NULL), *events = json_object_get(all, "traceEvents");
    bool is_valid = true;
    for (size_t i = 0; i < json_array_size(events) && is_valid; i++) {
        json_t *event = json_array_get(events, i);
        TimelineEntry entry = {.name = ""};
        if (!json_object_get(event, "dur"))
            continue;
        is_valid = read_event(event, &entry);
        entry.name = arena_string(errors->arena, entry.name, strlen(entry.name));
        *APPEND(errors->arena, timeline) = entry;
    }
    json_decref(all);
    if (!is_valid || timeline.count == 0)
        error_raise(errors, (Span){.source = trace, .at = trace->text},
                    "this is not a trace of a program, as 'warploom exec --trace' writes it");
    qsort(timeline.items, timeline.count, sizeof *timeline.items, by_start);
    return timeline;
}
