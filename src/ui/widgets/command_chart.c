#include "ui/widgets/command_chart.h"

#include "base/portable_math.h"
#include "report/summary.h"
#include "ui/widgets/slab.h"

#include <math.h>

enum { LABEL_WIDTH = 10, MOST_STREAMS = 16, TALLEST_BAR = 5, NARROWEST_SLAB = 2, TICK_WIDTH = 12 };
enum {
    TRACK_HOST,
    TRACK_TO_GPU,
    FIRST_STREAM,
    TRACK_TO_HOST = FIRST_STREAM + MOST_STREAMS,
    TRACKS
};

typedef struct {
    Bitmask used;
    int streams[MOST_STREAMS], stream_count;
    bool is_shared; /* the last stream's track also has all further streams */
} Tracks;

/* The track of an entry that stands on no stream's track, or else FIRST_STREAM. */
static int own_track(const TimelineEntry *entry) {
    return entry->direction == DIRECTION_TO_GPU    ? TRACK_TO_GPU
           : entry->direction == DIRECTION_TO_HOST ? TRACK_TO_HOST
           : entry->is_on_host                     ? TRACK_HOST
                                                   : FIRST_STREAM;
}

static int track_of(const Tracks *tracks, const TimelineEntry *entry) {
    int track = own_track(entry), index = 0;
    while (track == FIRST_STREAM && index + 1 < tracks->stream_count &&
           tracks->streams[index] != entry->stream)
        index++;
    return track + index;
}

static Tracks tracks_of(const Timeline *timeline) {
    Tracks tracks = {.used = bit(TRACK_HOST)};
    EACH (const TimelineEntry, entry, *timeline) {
        if (entry->kind == TIMELINE_RANGE)
            continue;
        int track = track_of(&tracks, entry);
        if (own_track(entry) == FIRST_STREAM &&
            (!tracks.stream_count || tracks.streams[track - FIRST_STREAM] != entry->stream)) {
            tracks.is_shared = tracks.stream_count == MOST_STREAMS;
            if (!tracks.is_shared)
                tracks.streams[tracks.stream_count++] = entry->stream;
        }
        tracks.used |= bit(track_of(&tracks, entry));
    }
    return tracks;
}

int command_chart_height(const Timeline *timeline) {
    return 1 + count_bits(tracks_of(timeline).used);
}

static Phrase track_name(const Tracks *tracks, int track) {
    int index = track - FIRST_STREAM;
    return track == TRACK_HOST      ? phrase("host")
           : track == TRACK_TO_GPU  ? phrase("to GPU")
           : track == TRACK_TO_HOST ? phrase("to host")
           : tracks->is_shared && index + 1 == tracks->stream_count
               ? phrase("streams")
               : phrase("stream %d", tracks->streams[index]);
}

/* The ticks lie 1, 2 or 5 times a power of ten apart. */
static void draw_ruler(Pen pen, const CommandChart *chart) {
    int width = pen_room(&pen);
    double least = chart->span * TICK_WIDTH / MAX(width, 1),
           step = portable_pow(10, floor(portable_log10(least)));
    step *= step >= least ? 1 : 2 * step >= least ? 2 : 5 * step >= least ? 5 : 10;
    for (int tick = 0; tick <= width / TICK_WIDTH; tick++) {
        double time = (ceil(chart->from / step) + tick) * step;
        Phrase label = time == 0     ? phrase("0")
                       : time < 1000 ? phrase("%g us", time)
                                     : phrase("%.8g ms", time / 1000);
        pen_move(&pen, (int)lround((time - chart->from) / chart->span * width));
        if (text_width(label.text) <= pen_room(&pen))
            pen_print(&pen, ROLE_MUTED, "%s", label.text);
    }
}

static bool has_problem(const CommandChart *chart, const TimelineEntry *entry) {
    for (int i = 0; entry->launch && chart->problems && i < chart->problems->count; i++)
        if (chart->problems->items[i].launch == entry->launch)
            return true;
    return false;
}

static ThemeRole role_of(const TimelineEntry *entry) {
    return entry->kind == TIMELINE_WAIT                                        ? ROLE_READY
           : entry->kind == TIMELINE_LAUNCH || entry->kind == TIMELINE_LIBRARY ? ROLE_ARITHMETIC
                                                                               : ROLE_MEMORY;
}

/* The longest of the entry's names that fits, or an empty text. */
static Phrase word_of(const TimelineEntry *entry, bool names_stream, int width) {
    Phrase size = phrase_bytes(entry->bytes), names[3] = {phrase("%s", entry->name)};
    if (entry->kind == TIMELINE_WAIT) {
        names[0] = phrase("waits in %s", entry->name);
        names[1] = phrase("waits");
    } else if (entry->kind == TIMELINE_COPY && own_track(entry) != FIRST_STREAM) {
        names[0] = names_stream
                       ? phrase("stream %d: %s", entry->stream, size.text)
                       : phrase("%s, %s", size.text, entry->is_pageable ? "pageable" : "pinned");
        names[1] = names_stream ? phrase("stream %d", entry->stream) : size;
        names[2] = size;
    } else if (role_of(entry) == ROLE_MEMORY) {
        names[0] = phrase("%s, %s", entry->name, size.text);
        names[1] = phrase("%s", TIMELINE_KIND_NAMES[entry->kind]);
    } else {
        names[1] = summary_short_name(entry->name, MAX(width, TICK_WIDTH / 2));
    }
    for (size_t i = 0; i < COUNT(names); i++)
        if (*names[i].text && text_width(names[i].text) <= width)
            return names[i];
    return (Phrase){""};
}

/* The columns of one track that the chart has drawn so far. */
typedef struct {
    Rect rect;
    double *shares;   /* of each column that entries too short for a slab take */
    ThemeRole *roles; /* of those entries */
} TrackCells;

typedef struct {
    Canvas *canvas;
    const CommandChart *chart;
    Tracks tracks;
    TrackCells cells[TRACKS];
} Drawing;

static void add_share(TrackCells *cells, double from, double to, ThemeRole role) {
    for (int x = (int)from; x < MIN(to, cells->rect.width); x++) {
        cells->shares[x] += fmin(to, x + 1) - fmax(from, x);
        cells->roles[x] = role;
    }
}

/* A marked launch is drawn in a second pass, on top and at least one column wide. */
static void draw_entry(Drawing *drawing, const TimelineEntry *entry, bool is_second_pass) {
    const CommandChart *chart = drawing->chart;
    TrackCells *cells = &drawing->cells[track_of(&drawing->tracks, entry)];
    double scale = cells->rect.width / chart->span, from = (entry->start - chart->from) * scale,
           to = from + entry->microseconds * scale;
    if (to < 0 || from >= cells->rect.width || entry->kind == TIMELINE_RANGE)
        return;
    bool is_chosen = entry->launch && entry->launch == chart->chosen,
         is_short = to - from < NARROWEST_SLAB;
    if (is_short && !is_second_pass) {
        add_share(cells, fmax(from, 0), to, role_of(entry));
        return;
    }
    bool is_wrong = has_problem(chart, entry);
    if (is_second_pass != (is_chosen || is_wrong))
        return;
    Rect place = cells->rect;
    int first = (int)lround(CLAMP(from, 0, place.width - 1)),
        last = (int)lround(fmin(to, place.width));
    rect_cut_left(&place, first);
    place = rect_cut_left(&place, MAX(last - first, 1));
    bool has_gap = place.width > NARROWEST_SLAB;
    Phrase word =
        word_of(entry, drawing->tracks.stream_count > 1, place.width - has_gap - 2 * is_wrong);
    if (is_wrong)
        word = phrase(*word.text ? "! %s" : "!", word.text);
    slab_draw(drawing->canvas, place,
              (Slab){.role = is_chosen  ? ROLE_SELECTED
                             : is_wrong ? ROLE_ERROR
                                        : role_of(entry),
                     .word = word.text,
                     .has_gap = has_gap});
    if (entry->launch)
        canvas_add_target(drawing->canvas, place, CLICK_LAUNCH, entry->launch);
}

/* Short entries show as the share of a column that they fill, where no slab stands. */
static void draw_shares(Canvas *canvas, const TrackCells *cells) {
    for (int x = 0; x < cells->rect.width; x++) {
        Pen pen = slab_pen(canvas, cells->rect);
        pen_move(&pen, x);
        if (cells->shares[x] > 0 && pen_room(&pen) &&
            canvas_cell(canvas, pen.x, pen.y)->role == ROLE_TEXT)
            pen_level(&pen, cells->roles[x], cells->shares[x]);
    }
}

int command_chart_draw(Canvas *canvas, Rect area, const CommandChart *chart) {
    Drawing drawing = {.canvas = canvas, .chart = chart, .tracks = tracks_of(chart->timeline)};
    Tracks *tracks = &drawing.tracks;
    if (chart->span <= 0)
        return 0;
    while (count_bits(tracks->used) >= area.height && tracks->stream_count > 1) {
        tracks->used &= ~bit(FIRST_STREAM + --tracks->stream_count);
        tracks->is_shared = true;
    }
    int top = area.y, pitch = CLAMP((area.height - 1) / count_bits(tracks->used), 1, TALLEST_BAR);
    Rect labels = rect_cut_left(&area, LABEL_WIDTH);
    draw_ruler(pen_next(canvas, &area), chart);
    rect_cut_top(&labels, 1);
    EACH_BIT (track, tracks->used) {
        Pen pen = slab_pen(canvas, rect_cut_top(&labels, pitch));
        pen_print(&pen, ROLE_MUTED, "%s", track_name(tracks, track).text);
        drawing.cells[track] = (TrackCells){.rect = rect_cut_top(&area, pitch),
                                            .shares = NEW(&canvas->arena, double, area.width),
                                            .roles = NEW(&canvas->arena, ThemeRole, area.width)};
    }
    EACH (const TimelineEntry, entry, *chart->timeline)
        draw_entry(&drawing, entry, false);
    EACH_BIT (track, tracks->used)
        draw_shares(canvas, &drawing.cells[track]);
    EACH (const TimelineEntry, entry, *chart->timeline)
        draw_entry(&drawing, entry, true);
    return area.y - top;
}

Phrase command_chart_summary(const TimeTable *times) {
    static const struct {
        TimeRowKind first, last;
        const char *name;
    } groups[] = {{TIME_KERNELS, TIME_LIBRARIES, "kernels"},
                  {TIME_PINNED_TO_GPU, TIME_WITHIN_HOST, "copies"},
                  {TIME_SETS, TIME_SETS, "sets"},
                  {TIME_MIGRATIONS, TIME_MIGRATIONS, "migrations"},
                  {TIME_MAPPED, TIME_MAPPED, "accesses to the host's memory"},
                  {TIME_LAUNCHING, TIME_LAUNCHING, "launching"},
                  {TIME_WAITING, TIME_WAITING, "waiting for the host"}};
    const double notable = 0.05 * times->microseconds;
    Phrase text = phrase("%s in all:", summary_time(times->microseconds).text);
    for (size_t i = 0; i < COUNT(groups); i++) {
        double time = 0;
        for (TimeRowKind row = groups[i].first; row <= groups[i].last; row++)
            time += times->rows[row].microseconds;
        if (i == 0 || time >= notable)
            phrase_add(&text, "%s %s %s", i ? "," : "", groups[i].name, summary_time(time).text);
    }
    if (-times->rows[TIME_OVERLAP].microseconds >= notable)
        phrase_add(&text, "; overlap saves %s",
                   summary_time(-times->rows[TIME_OVERLAP].microseconds).text);
    phrase_add(&text, ".");
    return text;
}
