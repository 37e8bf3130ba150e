/* The text that `nvdisasm -hex` prints, cut into sections, labels, data and instructions. Nothing
 * here knows what an instruction means. */
#pragma once

#include "base/names.h"

typedef struct {
    Span text, label;
    Span line_comments; /* the comments on source lines that it comes under */
    uint64_t words[2];
    uint32_t address;
    int line;
} SassLine;

/* A number, or an expression with a symbol in it. */
typedef struct {
    Span text;
    int64_t offset;
    int bytes;
} SassDatum;

typedef struct {
    Span name;
    int64_t size;
    LIST(SassLine) lines; /* of .text.NAME */
    LIST(SassDatum) data; /* of a constant bank */
} SassSection;

typedef struct {
    Span name;
    int section;
    int64_t offset;
} SassLabel;

typedef enum {
    NV_INFO_REGISTERS,
    NV_INFO_FRAME_SIZE,
    NV_INFO_MIN_STACK_SIZE,
    NV_INFO_COUNT
} NvInfoAttribute;

typedef struct Disassembly {
    Span text;
    int chip;
    LIST(SassSection) sections;
    LIST(SassLabel) labels;
    Names section_named, label_named;
    Names attributes[NV_INFO_COUNT]; /* by function */
} Disassembly;

const Disassembly *disassembly_read(ErrorContext *errors, Span text);
/* `prefix` and `name` together; null if there is none. */
const SassSection *disassembly_find_section(Arena *arena, const Disassembly *listing,
                                            const char *prefix, Span name);
const SassLabel *disassembly_find_label(const Disassembly *listing, Span name);
/* Takes the start of the text if it is that. */
bool sass_take_prefix(Span *text, const char *prefix);
/* "0x1f" or "-12", whole. */
bool sass_read_integer(Span text, int64_t *number);
