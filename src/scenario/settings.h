/* Every section and key of a scenario, and the layers that set them. */
#pragma once

#include "base/ini.h"
#include "base/names.h"
#include "gpu/config.h"

/* X(ID, name, whether the header has a name of its own). The machine's come first. */
/* clang-format off */
#define SECTIONS(X) \
    X(GPU, gpu, false) X(LIMITS, limits, false) X(MEMORY, memory, false) X(L1, l1, false) \
    X(L2, l2, false) X(DRAM, dram, false) X(UNIT, unit, true) X(OP, op, true) \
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

/* Keys that the code of their section reads by itself. */
typedef enum {
    KEY_NUMBER,
    KEY_POWER_OF_TWO,
    KEY_WORD,
    KEY_TEXT, /* these go straight into a field */
    KEY_PRESET,
    KEY_UNIT,
    KEY_TITLE,
    KEY_ABOUT,
    KEY_POINTS,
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
    KEY_WIDTH,
    KEY_TEXTURE,
    KEY_THREADS,
    KEY_BLOCKS,
    KEY_CODE,
    KEY_FILE,
    KEY_LINK,
    KEY_MACHINE_CODE,
    KEY_ENTRY,
    KEY_ARGS,
    KEY_REGISTERS,
    KEY_SHARED_BYTES,
    KEY_MAX_INSTRUCTIONS,
    KEY_STACK_BYTES,
    KEY_COOPERATIVE,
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
    KEY_KINDS
} KeyKind;

typedef struct {
    Section section;
    KeyKind kind;
    const char *name;
    size_t field; /* in Machine, Unit or Timing */
    int64_t low, high;
    const char *const *words;
} Key;

/* Up to one with no name. */
extern const Key KEYS[];
extern const char *const POLICY_NAMES[];

typedef struct {
    Section section;
    Span owner;     /* the unit, class or array */
    const Key *key; /* null for a parameter, an expectation, or a header alone */
    Span name, value;
    int line;
} Setting;

typedef LIST(Setting) Layer;

/* Texts of the form SECTION.KEY=VALUE. They form the last layer, in which a later one wins. */
typedef struct {
    const char *const *items;
    int count;
    const char *nvcc_flags; /* or null. No file can set them, since they can run any command. */
    const char *submission; /* or null: the path of a kernel that takes the place of the scenario's,
                               or one of the two below */
} Assignments;

Layer assignments_parse(ErrorContext *errors, Assignments assignments);

/* Reads "unit.alu" as a header. Returns the section, and sets its own name if it has one. */
Section section_parse_header(ErrorContext *errors, Span header, Span *owner);
Setting setting_parse(ErrorContext *errors, Section section, Span owner, const IniEntry *entry);
/* A key with its section before it, as in a variant or after --set. */
Setting setting_parse_dotted(ErrorContext *errors, const IniEntry *entry);
/* "SECTION.KEY=VALUE" */
Setting setting_parse_assignment(ErrorContext *errors, Span text);
/* Fails if `seen` already has the setting. */
void setting_refuse_repeat(ErrorContext *errors, Names *seen, const Setting *setting);
/* The same for every way of writing one setting. */
Phrase setting_name(const Setting *setting);
bool setting_is_prose(Span section, Span key);
Span setting_value_or(const Setting *setting, Span otherwise);
/* The value of an expression, in a type that holds any integer and any double exactly. */
long double setting_evaluate(ErrorContext *errors, Span text, const Names *params);
/* A key that is left out means no. */
bool setting_is_yes(ErrorContext *errors, const Setting *setting);
/* Both fail unless the name is one that a user may invent. */
void setting_check_label(ErrorContext *errors, Span name);
void check_identifier(ErrorContext *errors, Span name);

/* Keeps the last setting of each kind. One of a group such as `code` and `file` drops the others.
 */
typedef struct {
    const Setting *of[KEY_KINDS];
    const Layer *layer_of[KEY_KINDS];
} LastSettings;
void last_settings_add(ErrorContext *errors, LastSettings *last, const Layer *layer,
                       const Setting *setting);
