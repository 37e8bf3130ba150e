/* Splits the listing that `nvdisasm -hex` prints into sections, labels, data and instructions.
 * Nothing here knows what an instruction does. */
#pragma once

#include "base/names.h"

/* One instruction of the listing. */
typedef struct {
    Span text, label;
    Span line_comments; /* the "//##" comments that give its source lines */
    uint64_t words[2];  /* the instruction's 128 bits, with the low word first */
    uint32_t address;
    int line;
} SassLine;

/* An item of data: a number, or an expression with a symbol in it. */
typedef struct {
    Span text;
    int64_t offset;
    int bytes;
} SassDatum;

typedef struct {
    Span name;
    int64_t size;
    LIST(SassLine) lines; /* if the section is .text.NAME */
    LIST(SassDatum) data; /* if the section is a constant bank */
} SassSection;

typedef struct {
    Span name;
    int section;
    int64_t offset;
} SassLabel;

/* What the section .nv.info says about each function. */
typedef enum {
    NV_INFO_REGISTERS,
    NV_INFO_FRAME_SIZE,
    NV_INFO_MIN_STACK_SIZE,
    NV_INFO_COUNT
} NvInfoAttribute;

typedef struct Disassembly {
    Span text;
    int chip; /* the target architecture: 80 for sm_80 */
    LIST(SassSection) sections;
    LIST(SassLabel) labels;
    Names section_named, label_named;
    Names attributes[NV_INFO_COUNT]; /* each maps a function's name to its value */
} Disassembly;

const Disassembly *disassembly_read(ErrorContext *errors, Span text);
/* The section whose name is `prefix` followed by `name`, or null. */
const SassSection *disassembly_find_section(Arena *arena, const Disassembly *listing,
                                            const char *prefix, Span name);
const SassLabel *disassembly_find_label(const Disassembly *listing, Span name);
/* If the text starts with `prefix`, removes the prefix and any spaces after it. */
bool sass_take_prefix(Span *text, const char *prefix);
/* Reads a text that is wholly an integer, such as "0x1f" or "-12". */
bool sass_read_integer(Span text, int64_t *number);
