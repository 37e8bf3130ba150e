/* The compiler packs the arguments into a buffer, each at a multiple of its size, with floats as
 * doubles. The host's printf then gets one conversion at a time, in a format that is built here and
 * so holds nothing of the kernel's but flags. */
#include "simt/semantics/device_printf.h"

#include "simt/memory/lane_access.h"

#include <ctype.h>
#include <stdarg.h>

enum { WIDEST = 1 << 16 };

typedef struct {
    const Warp *warp;
    int lane;
    Span format;
    uint64_t next; /* argument */
    int arguments;
    PrintedArgument *listed; /* in a dry run, which prints nothing */
} Printing;

typedef struct {
    char flags[8];
    int width, precision, bytes;
    char letter;
} Conversion;

static uint64_t take_argument(Printing *job, int bytes) {
    job->next = (job->next + bytes - 1) & -(uint64_t)bytes;
    const uint8_t *at = lane_access_peek(job->warp, job->lane, job->next, bytes);
    if (job->listed && job->arguments < MOST_PRINTED_ARGUMENTS)
        job->listed[job->arguments] = (PrintedArgument){.address = job->next, .bytes = bytes};
    job->next += bytes;
    job->arguments++;
    return at ? load_bits(at, bytes) : 0;
}

/* The next character of the format if it is one of these, or else 0. */
static char take_one_of(Printing *job, const char *characters) {
    if (job->format.length == 0 || !strchr(characters, *job->format.at))
        return 0;
    job->format.length--;
    return *job->format.at++;
}

static int take_count(Printing *job) {
    int64_t count = 0;
    if (take_one_of(job, "*"))
        count = (int32_t)take_argument(job, 4);
    else
        for (char digit = 0; (digit = take_one_of(job, "0123456789"));)
            count = MIN(10 * count + digit - '0', WIDEST);
    return (int)CLAMP(count, -WIDEST, WIDEST);
}

static Conversion take_conversion(Printing *job) {
    Conversion conversion = {.precision = -1, .bytes = 4};
    for (char flag = 0; (flag = take_one_of(job, "-+ #0"));)
        if (!strchr(conversion.flags, flag))
            conversion.flags[strlen(conversion.flags)] = flag;
    conversion.width = take_count(job);
    if (take_one_of(job, "."))
        conversion.precision = take_count(job);
    for (char size = 0; (size = take_one_of(job, "hlzjtL"));)
        conversion.bytes = size == 'h' ? MAX(conversion.bytes / 2, 1) : 8;
    conversion.letter = take_one_of(job, "cdiouxXpeEfFgGaAs%");
    return conversion;
}

/* Keeps as much as fits under the limit. A run that has gone back finds later text after this,
 * which the terminating zero must not spoil. */
static void add(const Printing *job, const char *format, ...) {
    Grid *grid = job->warp->grid;
    if (job->listed)
        return;
    va_list arguments, again;
    va_start(arguments, format);
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, arguments);
    int64_t kept = CLAMP(length, 0, grid->launch->output_bytes - grid->state.printed);
    char *to = grid->output + grid->state.printed, after = to[kept];
    vsnprintf(to, kept + 1, format, again);
    to[kept] = after;
    grid->state.printed += kept;
    grid->state.unprinted += MAX(length, 0) - kept;
    va_end(again);
    va_end(arguments);
}

static void convert(Printing *job, Conversion c) {
    if (c.letter == 's') {
        uint64_t address = take_argument(job, 8);
        int most = c.precision < 0 ? INT32_MAX : c.precision;
        Span text = address ? lane_access_peek_text(job->warp, job->lane, address, most)
                            : span_literal("(null)");
        add(job, strchr(c.flags, '-') ? "%-*.*s" : "%*.*s", c.width, text.length, text.at);
    } else if (c.letter == 'c') {
        add(job, strchr(c.flags, '-') ? "%-*c" : "%*c", c.width, (uint8_t)take_argument(job, 4));
    } else if (c.letter == 'p') {
        uint64_t address = take_argument(job, 8);
        Phrase text = address ? phrase("%#llx", (unsigned long long)address) : phrase("(nil)");
        add(job, strchr(c.flags, '-') ? "%-*s" : "%*s", c.width, text.text);
    } else if (strchr("efga", tolower(c.letter))) {
        double value = as_f64(take_argument(job, 8));
        add(job, phrase("%%%s*.*%c", c.flags, c.letter).text, c.width, c.precision, value);
    } else {
        Type type = (Type)((strchr("di", c.letter) ? S8 : U8) + lowest_bit(c.bytes));
        long long value = (long long)extend(type, take_argument(job, MAX(c.bytes, 4)));
        add(job, phrase("%%%s*.*ll%c", c.flags, c.letter).text, c.width, c.precision, value);
    }
}

/* Returns the number of arguments, or -1 for no format. */
static int print_lane(const Warp *warp, const Op *op, int lane, PrintedArgument *listed) {
    uint64_t format = warp_read_lane(warp, op->sources[0], lane);
    if (!format)
        return -1;
    Printing *job = &(Printing){.warp = warp,
                                .lane = lane,
                                .format = lane_access_peek_text(warp, lane, format, INT32_MAX),
                                .next = warp_read_lane(warp, op->sources[1], lane),
                                .listed = listed};
    while (job->format.length && !warp->grid->state.outcome) {
        const char *start = job->format.at;
        Conversion conversion = {0};
        if (take_one_of(job, "%"))
            conversion = take_conversion(job);
        else
            for (; job->format.length && *job->format.at != '%'; job->format.length--)
                job->format.at++;
        if (conversion.letter == '%')
            add(job, "%%");
        else if (conversion.letter && job->arguments < MOST_PRINTED_ARGUMENTS)
            convert(job, conversion);
        else
            add(job, "%.*s", (int)(job->format.at - start), start);
    }
    return job->arguments;
}

void device_printf(Warp *warp, const Op *op, Set enabled, Accesses *accesses) {
    (void)accesses;
    EACH_BIT (lane, enabled)
        warp_write_lane(warp, op->results[0], lane, (uint32_t)print_lane(warp, op, lane, NULL));
}

int device_printf_arguments(const Warp *warp, const Op *op, int lane, PrintedArgument *arguments) {
    int count = print_lane(warp, op, lane, arguments);
    return CLAMP(count, 0, MOST_PRINTED_ARGUMENTS);
}
