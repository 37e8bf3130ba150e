#include "ui/state/scenario_diff.h"

#include "host/allocation.h"
#include "scenario/gpu_keys.h"
#include "ui/replay/data_arrays.h"

#include <inttypes.h>

typedef struct {
    const char *key, *value;
} ComparedSetting;
typedef struct {
    Arena *arena;
    LIST(ComparedSetting) list;
} ComparedSettings;

static void add_fact(ComparedSettings *facts, const char *key, const char *value) {
    *APPEND(facts->arena, facts->list) =
        (ComparedSetting){span_string(facts->arena, span_literal(key)),
                          span_string(facts->arena, span_literal(value))};
}

static void add_machine_key(void *context, const char *header, const char *key, const char *value) {
    if (strcmp(key, "name") != 0 && strcmp(key, "about") != 0)
        add_fact(context, phrase("%s.%s", header, key).text, value);
}

Phrase scenario_diff_size_text(const int64_t size[3]) {
    Phrase text = phrase("%" PRId64, size[0]);
    for (int axis = 1; axis < 3 && size[axis] * size[2] > 1; axis++)
        phrase_add(&text, ", %" PRId64, size[axis]);
    return text;
}

/* Lists the settings with the likeliest causes of a difference first, since a parameter often
 * changes other settings too. */
static ComparedSettings facts_of(Arena *arena, const Scenario *scenario) {
    const Launch *launch = &scenario->launch;
    ComparedSettings facts = {.arena = arena};
    for (int i = 0; i < scenario->params.settings.count; i++) {
        Span name = scenario->params.settings.items[i].name;
        add_fact(&facts, phrase("params.%.*s", QUOTE(name)).text,
                 phrase("%" PRId64, names_find(&scenario->params.values, name)->value).text);
    }
    add_fact(&facts, "gpu",
             phrase("%.*s", (int)strcspn(launch->gpu->name, ","), launch->gpu->name).text);
    gpu_keys_visit(launch->gpu, add_machine_key, &facts);
    add_fact(&facts, "code", launch->kernel->sass ? "machine code" : "PTX");
    add_fact(&facts, "kernel.entry", launch->kernel->name ? launch->kernel->name : "");
    add_fact(&facts, "kernel.threads", scenario_diff_size_text(launch->threads).text);
    add_fact(&facts, "kernel.blocks", scenario_diff_size_text(launch->blocks).text);
    add_fact(&facts, "kernel.registers", phrase("%" PRId64, launch->registers).text);
    add_fact(&facts, "kernel.shared_bytes", phrase("%" PRId64, launch->shared_bytes).text);
    return facts;
}

static const char *value_in(const ComparedSettings *facts, const char *key) {
    for (int i = 0; i < facts->list.count; i++)
        if (strcmp(facts->list.items[i].key, key) == 0)
            return facts->list.items[i].value;
    return "none";
}

static Phrase label_of(const Scenario *scenario, const Scenario *other, const char *key,
                       const char *value) {
    const char *dot = strchr(key, '.');
    if (scenario->variant != other->variant && scenario->variant->title)
        return phrase("%s", scenario->variant->title);
    if (!*key)
        return phrase("%s", scenario->variant->name);
    return span_is_name((Span){NULL, value, 1})
               ? phrase("%s", value)
               : phrase("%s = %s", dot && strncmp(key, "params.", 7) == 0 ? dot + 1 : key, value);
}

ScenarioDiff scenario_diff(const Scenario *first, const Scenario *second) {
    Arena arena = allocation_arena();
    ComparedSettings ours = facts_of(&arena, first), theirs = facts_of(&arena, second);
    ScenarioDiff difference = {0};
    const char *key = "";
    EACH (const ComparedSetting, fact, ours.list) {
        const char *other = value_in(&theirs, fact->key);
        if (strcmp(fact->value, other) == 0)
            continue;
        phrase_add(&difference.summary, "%s%s (%s / %s)", *key ? ", " : "", fact->key, fact->value,
                   other);
        if (!*key)
            key = fact->key;
        if (strcmp(fact->key, "gpu") == 0)
            break;
    }
    if (first->code.length != second->code.length ||
        memcmp(first->code.at, second->code.at, first->code.length) != 0)
        phrase_add(&difference.summary, "%sthe kernel's code", *key ? ", " : "");
    if (!*difference.summary.text)
        difference.summary = phrase("their data or arguments, if at all");
    difference.labels[0] = label_of(first, second, key, value_in(&ours, key));
    difference.labels[1] = label_of(second, first, key, value_in(&theirs, key));
    arena_free(&arena);
    return difference;
}
