/* The compiler packs printf's arguments into a buffer, each at a multiple of its size, with floats
 * as doubles. The host's printf gets one conversion at a time. Its format is built here, and takes
 * only flags and a checked letter from the kernel's format. */
#include "simt/semantics/device_printf.h"

#include "simt/memory/lane_access.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>

enum { MAX_FIELD_WIDTH = 1 << 16 };

typedef struct {
    const Warp *warp;
    int lane;
    Span format;
    uint64_t next_argument; /* its generic address */
    int arguments;
    PrintedArgument
        *listed; /* not null in a dry run, which lists the arguments and prints nothing */
} PrintfCall;

typedef struct {
    char flags[8];
    int width, precision, bytes;
    char letter;
} Conversion;

static uint64_t take_argument(PrintfCall *call, int bytes) {
    call->next_argument = (call->next_argument + bytes - 1) & -(uint64_t)bytes;
    const uint8_t *at = lane_access_peek(call->warp, call->lane, call->next_argument, bytes);
    if (call->listed && call->arguments < MOST_PRINTED_ARGUMENTS)
        call->listed[call->arguments] =
            (PrintedArgument){.address = call->next_argument, .bytes = bytes};
    call->next_argument += bytes;
    call->arguments++;
    return at ? load_bits(at, bytes) : 0;
}

/* Takes the next character of the format if it is one of `characters`, and otherwise returns 0. */
static char take_one_of(PrintfCall *call, const char *characters) {
    if (call->format.length == 0 || !strchr(characters, *call->format.at))
        return 0;
    call->format.length--;
    return *call->format.at++;
}

static int take_count(PrintfCall *call) {
    int64_t count = 0;
    if (take_one_of(call, "*"))
        count = (int32_t)take_argument(call, 4);
    else
        for (char digit = 0; (digit = take_one_of(call, "0123456789"));)
            count = MIN(10 * count + digit - '0', MAX_FIELD_WIDTH);
    return (int)CLAMP(count, -MAX_FIELD_WIDTH, MAX_FIELD_WIDTH);
}

static Conversion take_conversion(PrintfCall *call) {
    Conversion conversion = {.precision = -1, .bytes = 4};
    for (char flag = 0; (flag = take_one_of(call, "-+ #0"));)
        if (!strchr(conversion.flags, flag))
            conversion.flags[strlen(conversion.flags)] = flag;
    conversion.width = take_count(call);
    if (take_one_of(call, "."))
        conversion.precision = take_count(call);
    for (char size = 0; (size = take_one_of(call, "hlzjtL"));)
        conversion.bytes = size == 'h' ? MAX(conversion.bytes / 2, 1) : 8;
    conversion.letter = take_one_of(call, "cdiouxXpeEfFgGaAs%");
    return conversion;
}

/* Appends as much as fits in the printf buffer. When a run has been rewound, later text already
 * lies after this text, and the terminating zero must not overwrite it. */
static void append_output(const PrintfCall *call, const char *format, ...) {
    Grid *grid = call->warp->grid;
    if (call->listed)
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

/* A number that is not negative as %a has it, without the "0x". `zeros` more digits belong before
 * the exponent. A subnormal starts with "0.", and rounding up may give "2.", as with glibc. */
typedef struct {
    Phrase digits, exponent;
    int zeros;
} HexFloat;

static HexFloat hex_float(Conversion c, double size) {
    enum { DIGITS = 13, FRACTION_BITS = 52, BIAS = 1023 };
    int field = (int)(f64_bits(size) >> FRACTION_BITS);
    uint64_t bits = (f64_bits(size) & first_bits(FRACTION_BITS)) | (field ? bit(FRACTION_BITS) : 0);
    int kept = c.precision < 0 ? DIGITS - lowest_bit(bits | bit(FRACTION_BITS)) / 4
                               : MIN(c.precision, DIGITS);
    bits = (uint64_t)nearbyint((double)bits / (double)bit(4 * (DIGITS - kept)));
    return (HexFloat){
        .digits =
            phrase(c.letter == 'a' ? "%d%s%.*" PRIx64 : "%d%s%.*" PRIX64, (int)(bits >> 4 * kept),
                   kept || strchr(c.flags, '#') ? "." : "", kept, bits & first_bits(4 * kept)),
        .exponent =
            phrase("%c%+d", c.letter == 'a' ? 'p' : 'P', size == 0 ? 0 : MAX(field, 1) - BIAS),
        .zeros = MAX(c.precision - DIGITS, 0)};
}

/* C libraries agree on finite numbers in decimal, but not on %a, nor on the sign of a NaN. */
static void convert_float(const PrintfCall *call, Conversion c, double value) {
    if (isfinite(value) && tolower(c.letter) != 'a') {
        append_output(call, phrase("%%%s*.*%c", c.flags, c.letter).text, c.width, c.precision,
                      value);
        return;
    }
    static const char *const starts[2][3] = {{"0x", "inf", "nan"}, {"0X", "INF", "NAN"}};
    Phrase start = phrase("%s%s",
                          signbit(value)         ? "-"
                          : strchr(c.flags, '+') ? "+"
                          : strchr(c.flags, ' ') ? " "
                                                 : "",
                          starts[isupper(c.letter) != 0][isnan(value) ? 2 : isinf(value) != 0]);
    HexFloat hex = isfinite(value) ? hex_float(c, fabs(value)) : (HexFloat){.zeros = 0};
    int length = (int)(strlen(start.text) + strlen(hex.digits.text) + strlen(hex.exponent.text)) +
                 hex.zeros,
        padding = MAX(abs(c.width) - length, 0),
        after = c.width < 0 || strchr(c.flags, '-') ? padding : 0,
        within = isfinite(value) && strchr(c.flags, '0') ? padding - after : 0;
    append_output(call, "%*s%s%.*d%s%.*d%s%*s", padding - after - within, "", start.text, within, 0,
                  hex.digits.text, hex.zeros, 0, hex.exponent.text, after, "");
}

static void convert(PrintfCall *call, Conversion c) {
    if (c.letter == 's') {
        uint64_t address = take_argument(call, 8);
        int most = c.precision < 0 ? INT32_MAX : c.precision;
        Span text = address ? lane_access_peek_text(call->warp, call->lane, address, most)
                            : span_literal("(null)");
        append_output(call, strchr(c.flags, '-') ? "%-*.*s" : "%*.*s", c.width, text.length,
                      text.at);
    } else if (c.letter == 'c') {
        append_output(call, strchr(c.flags, '-') ? "%-*c" : "%*c", c.width,
                      (uint8_t)take_argument(call, 4));
    } else if (c.letter == 'p') {
        uint64_t address = take_argument(call, 8);
        Phrase text = address ? phrase("%#llx", (unsigned long long)address) : phrase("(nil)");
        append_output(call, strchr(c.flags, '-') ? "%-*s" : "%*s", c.width, text.text);
    } else if (strchr("efga", tolower(c.letter))) {
        convert_float(call, c, as_f64(take_argument(call, 8)));
    } else {
        Type type = (Type)((strchr("di", c.letter) ? S8 : U8) + lowest_bit(c.bytes));
        long long value = (long long)extend(type, take_argument(call, MAX(c.bytes, 4)));
        append_output(call, phrase("%%%s*.*ll%c", c.flags, c.letter).text, c.width, c.precision,
                      value);
    }
}

/* Returns the number of arguments, or -1 if the format is a null pointer. */
static int print_lane(const Warp *warp, const LoweredOp *op, int lane, PrintedArgument *listed) {
    uint64_t format = warp_read_lane(warp, op->sources[0], lane);
    if (!format)
        return -1;
    PrintfCall *call = &(PrintfCall){.warp = warp,
                                     .lane = lane,
                                     .format = lane_access_peek_text(warp, lane, format, INT32_MAX),
                                     .next_argument = warp_read_lane(warp, op->sources[1], lane),
                                     .listed = listed};
    while (call->format.length && !warp->grid->state.outcome) {
        const char *start = call->format.at;
        Conversion conversion = {0};
        if (take_one_of(call, "%"))
            conversion = take_conversion(call);
        else
            for (; call->format.length && *call->format.at != '%'; call->format.length--)
                call->format.at++;
        if (conversion.letter == '%')
            append_output(call, "%%");
        else if (conversion.letter && call->arguments < MOST_PRINTED_ARGUMENTS)
            convert(call, conversion);
        else
            append_output(call, "%.*s", (int)(call->format.at - start), start);
    }
    return call->arguments;
}

OP_HANDLER(device_printf) {
    EACH_BIT (lane, enabled)
        warp_write_lane(warp, op->results[0], lane, (uint32_t)print_lane(warp, op, lane, NULL));
}

int device_printf_arguments(const Warp *warp, const LoweredOp *op, int lane,
                            PrintedArgument *arguments) {
    int count = print_lane(warp, op, lane, arguments);
    return CLAMP(count, 0, MOST_PRINTED_ARGUMENTS);
}
