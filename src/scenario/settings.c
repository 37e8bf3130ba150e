#include "scenario/settings.h"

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
static const char *const UNIT_OWNERS[] = {"scheduler", "sm", NULL};
static const char *const NO_YES[] = {"no", "yes", NULL};

enum { MANY = 1 << 30 };

#define NUMBER(section, name, field, low, high)                                                    \
    { SECTION_##section, KEY_NUMBER, name, offsetof(Machine, field), low, high, NULL }
#define POWER(section, name, field, low, high)                                                     \
    { SECTION_##section, KEY_POWER_OF_TWO, name, offsetof(Machine, field), low, high, NULL }
#define WORD(section, name, field, words)                                                          \
    { SECTION_##section, KEY_WORD, name, offsetof(Machine, field), 0, 0, words }
#define TEXT(name, field)                                                                          \
    { SECTION_GPU, KEY_TEXT, name, offsetof(Machine, field), 0, 0, NULL }
#define OWN(section, kind, name)                                                                   \
    { SECTION_##section, KEY_##kind, name, 0, 0, 0, NULL }

const Key KEYS[] = {
#include "scenario/machine_keys.inc"
    OWN(SCENARIO, TITLE, "title"),
    OWN(SCENARIO, ABOUT, "about"),
    OWN(SCENARIO, POINTS, "points"),
    OWN(ARRAY, LENGTH, "length"),
    OWN(ARRAY, TYPE, "type"),
    OWN(ARRAY, SPACE, "space"),
    OWN(ARRAY, FILL, "fill"),
    OWN(ARRAY, VALUES, "values"),
    OWN(ARRAY, EXPECT, "expect"),
    OWN(ARRAY, DATA, "file"),
    OWN(ARRAY, EXPECT_DATA, "expect_file"),
    OWN(ARRAY, TOLERANCE, "tolerance"),
    OWN(ARRAY, ADDRESS, "address"),
    OWN(ARRAY, SYMBOL, "symbol"),
    OWN(ARRAY, WRITTEN, "written"),
    OWN(ARRAY, WIDTH, "width"),
    OWN(ARRAY, TEXTURE, "texture"),
    OWN(KERNEL, THREADS, "threads"),
    OWN(KERNEL, BLOCKS, "blocks"),
    OWN(KERNEL, CODE, "code"),
    OWN(KERNEL, FILE, "file"),
    OWN(KERNEL, MODEL, "model"),
    OWN(KERNEL, HEADERS, "headers"),
    OWN(KERNEL, LINK, "link"),
    OWN(KERNEL, MACHINE_CODE, "machine_code"),
    OWN(KERNEL, ENTRY, "entry"),
    OWN(KERNEL, ARGS, "args"),
    OWN(KERNEL, REGISTERS, "registers"),
    OWN(KERNEL, SHARED_BYTES, "shared_bytes"),
    OWN(KERNEL, MAX_INSTRUCTIONS, "max_instructions"),
    OWN(KERNEL, STACK_BYTES, "stack_bytes"),
    OWN(KERNEL, COOPERATIVE, "cooperative"),
    OWN(STEP, SAY, "say"),
    OWN(STEP, ASK, "ask"),
    OWN(STEP, CYCLE, "cycle"),
    OWN(STEP, VIEW, "view"),
    OWN(STEP, VARIANT, "variant"),
    OWN(STEP, COMPARE, "compare"),
    OWN(STEP, WARP, "warp"),
    OWN(STEP, ZOOM, "zoom"),
    OWN(STEP, SM, "sm"),
    OWN(STEP, ARRAY, "array"),
    OWN(STEP, COLUMNS, "columns"),
    OWN(STEP, DETAIL, "detail"),
    {0},
};

bool is_prose_key(Span section, Span key) {
    static const char *const prose[] = {"title",          "about",          "say", "ask",
                                        "scenario.title", "scenario.about", NULL};
    return word_index(key, prose) >= 0 && !span_is(section, "params");
}

bool is_yes(Loader *loader, const Setting *setting) {
    return setting && choose_word(loader, setting->value, setting->key->name, NO_YES);
}

void check_label(Loader *loader, Span name) {
    if (name.length > MAX_NAME_BYTES)
        fail(loader, name, "this name is longer than the limit of %d bytes", MAX_NAME_BYTES);
    if (span_find(name, "."))
        fail(loader, name, "a name holds no dots, and '%.*s' does", QUOTE(name));
}

void check_identifier(Loader *loader, Span name) {
    check_label(loader, name);
    if (!span_is_name(name))
        fail(loader, name,
             "'%.*s' is not a name: use letters from A to Z, digits and '_', and start with a "
             "letter",
             QUOTE(name));
}

static Section parse_section(Loader *loader, Span word) {
    int section = word_index(word, SECTION_NAMES);
    if (section >= 0)
        return (Section)section;
    Nearest nearest = {.typed = word};
    for (int i = 0; i < SECTION_COUNT; i++)
        nearest_offer(&nearest, SECTION_NAMES[i]);
    for (const Key *key = KEYS; key->name && !*nearest.best; key++)
        if (span_is(word, key->name))
            fail(loader, word, "'%s' needs its section; did you mean '%s%s.%s'?", key->name,
                 SECTION_NAMES[key->section], SECTION_IS_NAMED[key->section] ? ".NAME" : "",
                 key->name);
    fail(loader, word, "unknown section '%.*s'%s", QUOTE(word), nearest_hint(&nearest).text);
}

static void check_owner(Loader *loader, Section section, Span word, Span owner) {
    if (owner.length == 0)
        fail(loader, word, "'%s' needs a name, as in %s.NAME", SECTION_NAMES[section],
             SECTION_NAMES[section]);
    if (section == SECTION_OP)
        choose_word(loader, owner, "instruction class", CLASS_NAMES);
    else if (section == SECTION_ARRAY)
        check_identifier(loader, owner);
    else
        check_label(loader, owner);
}

Section parse_header(Loader *loader, Span header, Span *owner) {
    Span rest = header;
    Section section = parse_section(loader, span_cut(&rest, "."));
    *owner = span_trim(rest);
    if (SECTION_IS_NAMED[section])
        check_owner(loader, section, header, *owner);
    else if (rest.at)
        fail(loader, header, "[%s] takes no name", SECTION_NAMES[section]);
    return section;
}

static _Noreturn void fail_key(Loader *loader, Section section, const IniEntry *entry) {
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
    fail(loader, name, "unknown key '%.*s' in [%s]%s", QUOTE(name), SECTION_NAMES[section],
         hint.text);
}

static void refuse_comparison(Loader *loader, const IniEntry *entry) {
    char last = span_end(entry->key)[-1];
    if (last != '<' && last != '>')
        return;
    Span metric = span_trim((Span){entry->key.source, entry->key.at, entry->key.length - 1});
    fail(loader, entry->key,
         last == '<' ? "a bound is written as a range: %.*s = .. %.*s"
                     : "a bound is written as a range: %.*s = %.*s ..",
         QUOTE(metric), QUOTE(entry->value));
}

Setting parse_setting(Loader *loader, Section section, Span owner, const IniEntry *entry) {
    Setting setting = {section, owner, NULL, entry->key, entry->value, entry->line};
    if (entry->key.length == 0)
        fail(loader, entry->key, "this line has no key before its '='");
    if (section == SECTION_EXPECT) {
        refuse_comparison(loader, entry);
    } else if (section == SECTION_PARAMS) {
        check_identifier(loader, entry->key);
        if (span_equals(entry->key, "i"))
            fail(loader, entry->key,
                 "a parameter cannot be called 'i', which is the index in 'fill' and 'expect'");
    } else {
        for (setting.key = KEYS;
             setting.key->section != section || !span_is(entry->key, setting.key->name);
             setting.key++)
            if (!setting.key[1].name)
                fail_key(loader, section, entry);
        if (span_is(owner, "global") && section == SECTION_OP && span_is(entry->key, "latency"))
            fail(loader, entry->key, "the latency of [op.global] is [memory] latency; set that");
    }
    return setting;
}

Setting parse_dotted_setting(Loader *loader, const IniEntry *entry) {
    IniEntry inner = *entry;
    Span word = span_cut(&inner.key, "."), owner = {0};
    Section section = parse_section(loader, word);
    if (section >= SECTION_VARIANT)
        fail(loader, word, "a %s cannot be set from here", SECTION_NAMES[section]);
    if (SECTION_IS_NAMED[section] && inner.key.at)
        check_owner(loader, section, word, owner = span_cut(&inner.key, "."));
    if (!inner.key.at)
        fail(loader, entry->key, "expected %s%s.KEY, not '%.*s'", SECTION_NAMES[section],
             SECTION_IS_NAMED[section] ? ".NAME" : "", QUOTE(entry->key));
    inner.key = span_trim(inner.key);
    return parse_setting(loader, section, owner, &inner);
}

Setting parse_assignment(Loader *loader, Span text) {
    Span value = text;
    Span key = span_cut(&value, "=");
    if (!value.at)
        fail(loader, text, "expected SECTION.KEY=VALUE, as in gpu.policy=oldest");
    return parse_dotted_setting(loader, &(IniEntry){key, span_trim(value), 1});
}

Phrase setting_name(const Setting *setting) {
    Phrase name = phrase("%s.", SECTION_NAMES[setting->section]);
    if (setting->section == SECTION_OP)
        phrase_add(&name, "%s.", CLASS_NAMES[word_index(setting->owner, CLASS_NAMES)]);
    else if (setting->owner.length)
        phrase_add(&name, "%.*s.", setting->owner.length, setting->owner.at);
    size_t start = strlen(name.text);
    phrase_add(&name, "%.*s", setting->name.length, setting->name.at);
    /* Parameters, and the arrays and units in a metric, are the user's names and keep their case.
     */
    int dots = 0;
    bool has_own_name = span_is((Span){NULL, name.text + start, 6}, "array.") ||
                        span_is((Span){NULL, name.text + start, 5}, "unit.");
    for (char *at = name.text + start; *at && setting->section != SECTION_PARAMS; at++) {
        dots += *at == '.';
        if (!has_own_name || dots != 1)
            *at = (char)tolower((unsigned char)*at);
    }
    return name;
}

void refuse_repeat(Loader *loader, Names *seen, const Setting *setting) {
    Phrase text = setting_name(setting);
    Span name = span_literal(arena_string(loader->arena, text.text, strlen(text.text)));
    const Name *earlier = names_find(seen, name);
    if (earlier)
        fail(loader, setting->name, "'%.*s' is given twice; the first is on line %d",
             QUOTE(setting->name), (int)earlier->value);
    names_set(seen, loader->arena, name, setting->line);
}

void choose_setting(Loader *loader, LastSettings *last, const Layer *layer,
                    const Setting *setting) {
    const Set groups[] = {bit(KEY_CODE) | bit(KEY_FILE), bit(KEY_EXPECT) | bit(KEY_EXPECT_DATA),
                          bit(KEY_FILL) | bit(KEY_VALUES) | bit(KEY_DATA)};
    KeyKind kind = setting->key->kind;
    for (size_t i = 0; i < COUNT(groups); i++) {
        EACH_BIT (rival, has_bit(groups[i], kind) ? groups[i] & ~bit(kind) : 0) {
            if (last->of[rival] && last->layer_of[rival] == layer)
                fail(loader, setting->name, "give '%s' or '%s', not both",
                     last->of[rival]->key->name, setting->key->name);
            last->of[rival] = NULL;
        }
    }
    last->of[kind] = setting;
    last->layer_of[kind] = layer;
}
