#include "scenario/settings.h"

#include "base/expr.h"

#include <ctype.h>

const char *const SECTION_NAMES[SECTION_COUNT + 1] = {
#define X(id, name, named) #name,
    SECTIONS(X)
#undef X
};

static const bool SECTION_IS_NAMED[SECTION_COUNT] = {
#define X(id, name, named) named,
    SECTIONS(X)
#undef X
};

const char *const POLICY_NAMES[] = {"round-robin", "oldest", "greedy-oldest", "greedy-youngest",
                                    NULL};
static const char *const POOLS[] = {"partitioned", "common", NULL};
static const char *const DIVERGENCES[] = {"stack", "independent", NULL};
static const char *const REGISTER_OWNERS[] = {"warp", "block", NULL};
static const char *const PIPE_OWNERS[] = {"scheduler", "sm", NULL};
static const char *const NO_YES[] = {"no", "yes", NULL};

enum { MANY = 1 << 30 };

/* The start of a row of KEYS whose value goes into a member of the struct `Owner`. */
#define FIELD(in, of_kind, text, Owner, member)                                                    \
    .section = SECTION_##in, .kind = KEY_##of_kind, .name = (text), .field = offsetof(Owner, member)
#define NUMBER(in, text, member, least, most)                                                      \
    { FIELD(in, NUMBER, text, GpuConfig, member), .low = (least), .high = (most) }
#define POWER(in, text, member, least, most)                                                       \
    { FIELD(in, POWER_OF_TWO, text, GpuConfig, member), .low = (least), .high = (most) }
#define WORD(in, text, member, choices)                                                            \
    { FIELD(in, WORD, text, GpuConfig, member), .words = (choices) }
#define TEXT(text, member)                                                                         \
    { FIELD(GPU, TEXT, text, GpuConfig, member) }
/* A key with a kind of its own, which the code of its section reads. */
#define SPECIAL(in, of_kind, text)                                                                 \
    { .section = SECTION_##in, .kind = KEY_##of_kind, .name = (text) }

const Key KEYS[] = {
#include "scenario/gpu_keys.inc"
    SPECIAL(SCENARIO, TITLE, "title"),
    SPECIAL(SCENARIO, ABOUT, "about"),
    SPECIAL(SCENARIO, POINTS, "points"),
    SPECIAL(SCENARIO, TRACE, "trace"),
    SPECIAL(ARRAY, LENGTH, "length"),
    SPECIAL(ARRAY, TYPE, "type"),
    SPECIAL(ARRAY, SPACE, "space"),
    SPECIAL(ARRAY, FILL, "fill"),
    SPECIAL(ARRAY, VALUES, "values"),
    SPECIAL(ARRAY, EXPECT, "expect"),
    SPECIAL(ARRAY, DATA, "file"),
    SPECIAL(ARRAY, EXPECT_DATA, "expect_file"),
    SPECIAL(ARRAY, TOLERANCE, "tolerance"),
    SPECIAL(ARRAY, ADDRESS, "address"),
    SPECIAL(ARRAY, SYMBOL, "symbol"),
    SPECIAL(ARRAY, WRITTEN, "written"),
    SPECIAL(ARRAY, PAGES, "pages"),
    SPECIAL(ARRAY, WIDTH, "width"),
    SPECIAL(ARRAY, TEXTURE, "texture"),
    SPECIAL(KERNEL, THREADS, "threads"),
    SPECIAL(KERNEL, BLOCKS, "blocks"),
    SPECIAL(KERNEL, CODE, "code"),
    SPECIAL(KERNEL, FILE, "file"),
    SPECIAL(KERNEL, MODEL, "model"),
    SPECIAL(KERNEL, HEADERS, "headers"),
    SPECIAL(KERNEL, LINK, "link"),
    SPECIAL(KERNEL, DEBUG_INFO, "debug_info"),
    SPECIAL(KERNEL, MACHINE_CODE, "machine_code"),
    SPECIAL(KERNEL, ENTRY, "entry"),
    SPECIAL(KERNEL, ARGS, "args"),
    SPECIAL(KERNEL, REGISTERS, "registers"),
    SPECIAL(KERNEL, SHARED_BYTES, "shared_bytes"),
    SPECIAL(KERNEL, MAX_INSTRUCTIONS, "max_instructions"),
    SPECIAL(KERNEL, STACK_BYTES, "stack_bytes"),
    SPECIAL(KERNEL, COOPERATIVE, "cooperative"),
    SPECIAL(KERNEL, START_CYCLE, "start_cycle"),
    SPECIAL(KERNEL, L2_LINES, "l2_lines"),
    SPECIAL(KERNEL, ESTIMATED_CYCLES, "estimated_cycles"),
    SPECIAL(KERNEL, PROFILE, "profile"),
    SPECIAL(STEP, SAY, "say"),
    SPECIAL(STEP, ASK, "ask"),
    SPECIAL(STEP, CYCLE, "cycle"),
    SPECIAL(STEP, VIEW, "view"),
    SPECIAL(STEP, VARIANT, "variant"),
    SPECIAL(STEP, COMPARE, "compare"),
    SPECIAL(STEP, WARP, "warp"),
    SPECIAL(STEP, ZOOM, "zoom"),
    SPECIAL(STEP, SM, "sm"),
    SPECIAL(STEP, ARRAY, "array"),
    SPECIAL(STEP, COLUMNS, "columns"),
    SPECIAL(STEP, DETAIL, "detail"),
    SPECIAL(STEP, AT, "at"),
    SPECIAL(STEP, LINE, "line"),
    SPECIAL(STEP, LIGHT_LINES, "light_lines"),
    SPECIAL(STEP, LIGHT_WARPS, "light_warps"),
    SPECIAL(STEP, PANELS, "panels"),
    {0},
};

bool setting_is_prose(Span section, Span key) {
    static const char *const prose[] = {"title",          "about",          "say", "ask",
                                        "scenario.title", "scenario.about", NULL};
    return names_word_index(key, prose) >= 0 && !span_is(section, "params");
}

bool setting_is_yes(ErrorContext *errors, const Setting *setting) {
    return setting && names_choose_word(errors, setting->value, setting->key->name, NO_YES);
}

void setting_check_label(ErrorContext *errors, Span name) {
    if (name.length > MAX_NAME_BYTES)
        error_raise(errors, name, "this name is longer than the limit of %d bytes", MAX_NAME_BYTES);
    if (span_find(name, "."))
        error_raise(errors, name, "a name holds no dots, and '%.*s' does", QUOTE(name));
}

/* An identifier is a label that is also valid in an expression. */
static void check_identifier(ErrorContext *errors, Span name) {
    setting_check_label(errors, name);
    if (!span_is_name(name))
        error_raise(
            errors, name,
            "'%.*s' is not a name: use letters from A to Z, digits and '_', and start with a "
            "letter",
            QUOTE(name));
}

static Section parse_section(ErrorContext *errors, Span word) {
    int section = names_word_index(word, SECTION_NAMES);
    if (section >= 0)
        return (Section)section;
    Nearest nearest = {.typed = word};
    for (int i = 0; i < SECTION_COUNT; i++)
        nearest_offer(&nearest, SECTION_NAMES[i]);
    for (const Key *key = KEYS; key->name && !*nearest.best; key++)
        if (span_is(word, key->name))
            error_raise(errors, word, "'%s' needs its section; did you mean '%s%s.%s'?", key->name,
                        SECTION_NAMES[key->section], SECTION_IS_NAMED[key->section] ? ".NAME" : "",
                        key->name);
    error_raise(errors, word, "unknown section '%.*s'%s", QUOTE(word), nearest_hint(&nearest).text);
}

static void check_owner(ErrorContext *errors, Section section, Span word, Span owner) {
    if (owner.length == 0)
        error_raise(errors, word, "'%s' needs a name, as in %s.NAME", SECTION_NAMES[section],
                    SECTION_NAMES[section]);
    if (section == SECTION_OP)
        names_choose_word(errors, owner, "instruction class", CLASS_NAMES);
    else if (section == SECTION_ARRAY)
        check_identifier(errors, owner);
    else
        setting_check_label(errors, owner);
}

Section section_parse_header(ErrorContext *errors, Span header, Span *owner) {
    Span rest = header;
    Section section = parse_section(errors, span_cut(&rest, "."));
    *owner = span_trim(rest);
    if (SECTION_IS_NAMED[section])
        check_owner(errors, section, header, *owner);
    else if (rest.at)
        error_raise(errors, header, "[%s] takes no name", SECTION_NAMES[section]);
    return section;
}

static _Noreturn void fail_key(ErrorContext *errors, Section section, const IniEntry *entry) {
    Span name = entry->key;
    Nearest nearest = {.typed = name};
    for (const Key *key = KEYS; key->name; key++)
        if (key->section == section)
            nearest_offer(&nearest, key->name);
    Phrase hint = nearest_hint(&nearest);
    for (const Key *key = KEYS; key->name && !*hint.text; key++)
        if (span_is(name, key->name))
            hint = phrase("; it belongs in [%s%s]", SECTION_NAMES[key->section],
                          SECTION_IS_NAMED[key->section] ? ".NAME" : "");
    if (section == SECTION_KERNEL && *span_end(name) == ':')
        hint = phrase("; if it is a label, indent it like the rest of the code");
    error_raise(errors, name, "unknown key '%.*s' in [%s]%s", QUOTE(name), SECTION_NAMES[section],
                hint.text);
}

static void refuse_comparison(ErrorContext *errors, const IniEntry *entry) {
    char last = span_end(entry->key)[-1];
    if (last != '<' && last != '>')
        return;
    Span metric = span_trim(span_between(entry->key, entry->key.at, span_end(entry->key) - 1));
    error_raise(errors, entry->key,
                last == '<' ? "a bound is written as a range: %.*s = .. %.*s"
                            : "a bound is written as a range: %.*s = %.*s ..",
                QUOTE(metric), QUOTE(entry->value));
}

Setting setting_parse(ErrorContext *errors, Section section, Span owner, const IniEntry *entry) {
    Setting setting = {.section = section,
                       .owner = owner,
                       .name = entry->key,
                       .value = entry->value,
                       .line = entry->line};
    if (entry->key.length == 0)
        error_raise(errors, entry->key, "this line has no key before its '='");
    if (section == SECTION_EXPECT) {
        refuse_comparison(errors, entry);
    } else if (section == SECTION_PARAMS) {
        check_identifier(errors, entry->key);
        if (span_equals(entry->key, "i"))
            error_raise(
                errors, entry->key,
                "a parameter cannot be called 'i', which is the index in 'fill' and 'expect'");
    } else {
        for (setting.key = KEYS;
             setting.key->section != section || !span_is(entry->key, setting.key->name);
             setting.key++)
            if (!setting.key[1].name)
                fail_key(errors, section, entry);
        if (span_is(owner, "global") && section == SECTION_OP && span_is(entry->key, "latency"))
            error_raise(errors, entry->key,
                        "the latency of [op.global] is [memory] latency; set that");
    }
    return setting;
}

Setting setting_parse_dotted(ErrorContext *errors, const IniEntry *entry) {
    IniEntry inner = *entry;
    Span word = span_cut(&inner.key, "."), owner = {0};
    Section section = parse_section(errors, word);
    if (section >= SECTION_VARIANT)
        error_raise(errors, word, "a %s cannot be set from here", SECTION_NAMES[section]);
    if (SECTION_IS_NAMED[section] && inner.key.at)
        check_owner(errors, section, word, owner = span_cut(&inner.key, "."));
    if (!inner.key.at)
        error_raise(errors, entry->key, "expected %s%s.KEY, not '%.*s'", SECTION_NAMES[section],
                    SECTION_IS_NAMED[section] ? ".NAME" : "", QUOTE(entry->key));
    inner.key = span_trim(inner.key);
    return setting_parse(errors, section, owner, &inner);
}

Setting setting_parse_assignment(ErrorContext *errors, Span text) {
    Span value = text;
    Span key = span_cut(&value, "=");
    if (!value.at)
        error_raise(errors, text, "expected SECTION.KEY=VALUE, as in gpu.policy=oldest");
    return setting_parse_dotted(errors,
                                &(IniEntry){.key = key, .value = span_trim(value), .line = 1});
}

Phrase setting_name(const Setting *setting) {
    Phrase name = phrase("%s.", SECTION_NAMES[setting->section]);
    if (setting->section == SECTION_OP)
        phrase_add(&name, "%s.", CLASS_NAMES[names_word_index(setting->owner, CLASS_NAMES)]);
    else if (setting->owner.length)
        phrase_add(&name, "%.*s.", setting->owner.length, setting->owner.at);
    size_t start = strlen(name.text);
    phrase_add(&name, "%.*s", setting->name.length, setting->name.at);
    /* Parameters, and the arrays and pipes in a metric, have the user's names, which keep their
     * letter case. */
    int dots = 0;
    bool has_own_name = span_is((Span){.at = name.text + start, .length = 6}, "array.") ||
                        span_is((Span){.at = name.text + start, .length = 5}, "unit.");
    for (char *at = name.text + start; *at && setting->section != SECTION_PARAMS; at++) {
        dots += *at == '.';
        if (!has_own_name || dots != 1)
            *at = (char)tolower((unsigned char)*at);
    }
    return name;
}

void setting_refuse_repeat(ErrorContext *errors, Names *seen, const Setting *setting) {
    Span name = span_literal(arena_format(errors->arena, "%s", setting_name(setting).text));
    const Name *earlier = names_find(seen, name);
    if (earlier)
        error_raise(errors, setting->name, "'%.*s' is given twice; the first is on line %d",
                    QUOTE(setting->name), (int)earlier->value);
    names_set(seen, errors->arena, name, setting->line);
}

void last_settings_add(ErrorContext *errors, LastSettings *last, const Layer *layer,
                       const Setting *setting) {
    const Bitmask groups[] = {bit(KEY_CODE) | bit(KEY_FILE), bit(KEY_EXPECT) | bit(KEY_EXPECT_DATA),
                              bit(KEY_FILL) | bit(KEY_VALUES) | bit(KEY_DATA)};
    KeyKind kind = setting->key->kind;
    for (size_t i = 0; i < COUNT(groups); i++) {
        EACH_BIT (rival, has_bit(groups[i], kind) ? groups[i] & ~bit(kind) : 0) {
            if (last->of[rival] && last->layer_of[rival] == layer)
                error_raise(errors, setting->name, "give '%s' or '%s', not both",
                            last->of[rival]->key->name, setting->key->name);
            last->of[rival] = NULL;
        }
    }
    last->of[kind] = setting;
    last->layer_of[kind] = layer;
}

Layer assignments_parse(ErrorContext *errors, Assignments assignments) {
    Layer layer = {0};
    for (int i = 0; i < assignments.count; i++) {
        Setting setting = setting_parse_assignment(
            errors, span_from_option(errors->arena, "--set", assignments.items[i]));
        int at = 0;
        while (at < layer.count &&
               strcmp(setting_name(&layer.items[at]).text, setting_name(&setting).text) != 0)
            at++;
        *(at < layer.count ? &layer.items[at] : APPEND(errors->arena, layer)) = setting;
    }
    return layer;
}

Span setting_value_or(const Setting *setting, Span otherwise) {
    return setting ? setting->value : otherwise;
}

double setting_evaluate(ErrorContext *errors, Span text, const Names *params) {
    bool is_real = false;
    Number number = expr_number(errors, text, params, &is_real);
    return is_real ? number.real : (double)number.integer;
}
