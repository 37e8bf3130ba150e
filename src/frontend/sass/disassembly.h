/* The text that `nvdisasm -hex` prints, cut into sections, labels, data and instructions. Nothing
 * here knows what an instruction means. */
#pragma once

#include "base/names.h"

typedef struct {
    Span text, label;
    Span places; /* the comments on source lines that it comes under */
    uint64_t words[2];
    uint32_t address;
    int line;
} Line;

/* A number, or an expression with a symbol in it. */
typedef struct {
    Span text;
    int64_t offset;
    int bytes;
} Datum;

typedef struct {
    Span name;
    int64_t size;
    LIST(Line) lines; /* of .text.NAME */
    LIST(Datum) data; /* of a constant bank */
} SassSection;

typedef struct {
    Span name;
    int segment;
    int64_t offset;
} Label;

typedef enum { FACT_REGISTERS, FACT_FRAME, FACT_STACK, FACT_COUNT } NvInfoAttribute;

typedef struct Disassembly {
    Span text;
    int chip;
    LIST(SassSection) segments;
    LIST(Label) labels;
    Names segment_named, label_named;
    Names facts[FACT_COUNT]; /* by function */
} Disassembly;

const Disassembly *disassembly_read(ErrorContext *errors, Span text);
/* `prefix` and `name` together; null if there is none. */
const SassSection *find_segment(Arena *arena, const Disassembly *all, const char *prefix,
                                Span name);
const Label *find_label(const Disassembly *all, Span name);
/* Takes the start of the text if it is that. */
bool take_prefix(Span *text, const char *prefix);
/* "0x1f" or "-12", whole. */
bool read_integer(Span text, int64_t *number);
