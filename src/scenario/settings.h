/* The sections and keys of a scenario file. A setting is one KEY = VALUE, and a layer is all the
 * settings from one place: the file, a variant or the command line. */
#pragma once

#include "base/ini.h"
#include "base/names.h"
#include "gpu/config.h"

/* X(ID, name, whether its header has a name after a dot). The sections that describe a GPU come
 * first. */
/* clang-format off */
#define SECTIONS(X) \
    X(GPU, gpu, false) X(LIMITS, limits, false) X(MEMORY, memory, false) X(L1, l1, false) \
    X(L2, l2, false) X(DRAM, dram, false) X(LINK, link, false) \
    X(UNIT, unit, true) X(OP, op, true) \
    X(SCENARIO, scenario, false) X(PARAMS, params, false) X(ARRAY, array, true) \
    X(KERNEL, kernel, false) X(EXPECT, expect, false) X(VARIANT, variant, true) \
    X(STEP, step, true)
/* clang-format on */

typedef enum {
#define X(id, name, named) SECTION_##id,
    SECTIONS(X)
#undef X
        SECTION_COUNT
} Section;

extern const char *const SECTION_NAMES[SECTION_COUNT + 1];

INLINE bool section_describes_gpu(Section section) {
    return section <= SECTION_OP;
}

/* The kinds up to KEY_TEXT say how to parse a value that goes straight into a field of the GPU.
 * Each later kind is one key, which the code of its section reads. */
typedef enum {
    KEY_NUMBER,
    KEY_POWER_OF_TWO,
    KEY_NUMBER_LIST,
    KEY_WORD,
    KEY_TEXT,
    KEY_PRESET,
    KEY_UNIT,
    KEY_TITLE,
    KEY_ABOUT,
    KEY_POINTS,
    KEY_TRACE,
    KEY_MODEL,
    KEY_HEADERS,
    KEY_EXPECT_DATA,
    KEY_TOLERANCE,
    KEY_LENGTH,
    KEY_TYPE,
    KEY_SPACE,
    KEY_FILL,
    KEY_VALUES,
    KEY_EXPECT,
    KEY_DATA,
    KEY_ADDRESS,
    KEY_SYMBOL,
    KEY_WRITTEN,
    KEY_PAGES,
    KEY_WIDTH,
    KEY_TEXTURE,
    KEY_THREADS,
    KEY_BLOCKS,
    KEY_CODE,
    KEY_FILE,
    KEY_LINK,
    KEY_DEBUG_INFO,
    KEY_MACHINE_CODE,
    KEY_ENTRY,
    KEY_ARGS,
    KEY_REGISTERS,
    KEY_SHARED_BYTES,
    KEY_MAX_INSTRUCTIONS,
    KEY_STACK_BYTES,
    KEY_COOPERATIVE,
    KEY_START_CYCLE,
    KEY_L2_LINES,
    KEY_ESTIMATED_CYCLES,
    KEY_PROFILE,
    KEY_SAY,
    KEY_ASK,
    KEY_CYCLE,
    KEY_VIEW,
    KEY_VARIANT,
    KEY_COMPARE,
    KEY_WARP,
    KEY_ZOOM,
    KEY_SM,
    KEY_ARRAY,
    KEY_COLUMNS,
    KEY_DETAIL,
    KEY_AT,
    KEY_LINE,
    KEY_LIGHT_LINES,
    KEY_LIGHT_WARPS,
    KEY_PANELS,
    KEY_KINDS
} KeyKind;

typedef struct {
    Section section;
    KeyKind kind;
    const char *name;
    size_t field; /* an offset in GpuConfig, PipeConfig or ClassTiming */
    int64_t low, high;
    const char *const *words;
} Key;

/* Ends with a key that has no name. */
extern const Key KEYS[];
extern const char *const POLICY_NAMES[];

typedef struct {
    Section section;
    Span owner;     /* the name of the pipe, instruction class or array */
    const Key *key; /* null for a parameter, an expectation, or a header alone */
    Span name, value;
    int line;
} Setting;

typedef LIST(Setting) Layer;

/* What the command line adds to a scenario. `items` are texts of the form SECTION.KEY=VALUE. They
 * form the last layer, in which a later item wins. */
typedef struct {
    const char *const *items;
    int count;
    const char *nvcc_flags; /* or null. No file may set these, since they can run any command. */
    const char *submission; /* Null, or the kernel that replaces the scenario's: a path,
                               SUBMIT_EMPTY_KERNEL or SUBMIT_MODEL. */
} Assignments;

Layer assignments_parse(ErrorContext *errors, Assignments assignments);

/* Reads a header such as "unit.alu". Returns the section, and sets `owner` to the name after the
 * dot. */
Section section_parse_header(ErrorContext *errors, Span header, Span *owner);
Setting setting_parse(ErrorContext *errors, Section section, Span owner, const IniEntry *entry);
/* Reads a key that has its section before it, as in a variant or after --set. */
Setting setting_parse_dotted(ErrorContext *errors, const IniEntry *entry);
/* Reads "SECTION.KEY=VALUE". */
Setting setting_parse_assignment(ErrorContext *errors, Span text);
/* Fails if `seen` already has the setting. */
void setting_refuse_repeat(ErrorContext *errors, Names *seen, const Setting *setting);
/* The setting's full name in one spelling, whatever letter case the user wrote. */
Phrase setting_name(const Setting *setting);
/* Whether the key's value is running text, in which " ;" starts no comment. */
bool setting_is_prose(Span section, Span key);
Span setting_value_or(const Setting *setting, Span otherwise);
/* The value of an expression, in a type that holds any integer and any double exactly. */
double setting_evaluate(ErrorContext *errors, Span text, const Names *params);
/* A key that is left out means no. */
bool setting_is_yes(ErrorContext *errors, const Setting *setting);
/* Fails unless a user may choose this name as a label, which has no dots. */
void setting_check_label(ErrorContext *errors, Span name);

/* The last setting of each kind through all layers. Some keys exclude each other, as `code` and
 * `file` do. Then the later one drops the earlier, and both in one layer are an error. */
typedef struct {
    const Setting *of[KEY_KINDS];
    const Layer *layer_of[KEY_KINDS];
} LastSettings;
void last_settings_add(ErrorContext *errors, LastSettings *last, const Layer *layer,
                       const Setting *setting);
