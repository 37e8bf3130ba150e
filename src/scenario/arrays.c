#include "scenario/arrays.h"

typedef struct {
    Span name;
    Choices keys;
} DraftArray;

static Type parse_type(Loader *loader, Span word) {
    static const char *const names[] = {"u8",  "s8",  "u16", "s16", "u32", "s32",
                                        "u64", "s64", "f32", "f64", NULL};
    choose_word(loader, word, "type", names);
    return type_named(word);
}

static void parse_values(Loader *loader, Array *array, Span list, const Names *params) {
    int64_t most = 1;
    for (int i = 0; i < list.length; i++)
        most += list.at[i] == ',' || list.at[i] == '\n';
    uint64_t *values = NEW(loader->arena, uint64_t, MIN(most, MAX_VALUES));
    for (Span lines = list; lines.at;) {
        for (Span rest = span_cut(&lines, "\n"); rest.length;) {
            Span item = span_cut(&rest, ",");
            if (array->value_count == MAX_VALUES)
                fail(loader, item, "this list has more values than the limit of %s",
                     grouped(MAX_VALUES).text);
            bool is_real = false;
            Number number = expr_number(loader, item, params, &is_real);
            values[array->value_count++] = number_to_bits(array->type, number, is_real);
        }
    }
    if (array->value_count == 0)
        fail(loader, list, "expected a list of numbers, with commas between");
    if (array->length == 0)
        array->length = array->value_count;
    if (array->value_count > array->length)
        fail(loader, list, "there are %s for an array of %s",
             counted(array->value_count, "value").text, counted(array->length, "element").text);
    array->values = values;
}

static const Expr *parse_formula(Loader *loader, const Setting *setting, const Names *params) {
    if (!setting)
        return NULL;
    Expr *expr = NEW(loader->arena, Expr, 1);
    *expr = expr_compile(loader, setting->value, params, true);
    return expr;
}

static void add_array(Loader *loader, Layout *layout, const DraftArray *draft,
                      const Names *params) {
    static const char *const spaces[] = {"global", "shared", NULL};
    const Setting *const *keys = draft->keys.of;
    if (names_find(params, draft->name))
        fail(loader, draft->name, "'%.*s' is a parameter, so it cannot also be an array",
             QUOTE(draft->name));
    if (!keys[KEY_LENGTH] && !keys[KEY_VALUES]) {
        Nearest nearest = {.typed = draft->name};
        nearest_offer_all(&nearest, &layout->by_name);
        fail(loader, draft->name, "array '%.*s' has no length%s", QUOTE(draft->name),
             nearest_hint(&nearest).text);
    }
    Array array = {.declared = draft->name,
                   .space = SPACE_GLOBAL,
                   .type = keys[KEY_TYPE] ? parse_type(loader, keys[KEY_TYPE]->value) : F32};
    if (keys[KEY_SPACE] && choose_word(loader, keys[KEY_SPACE]->value, "space", spaces))
        array.space = SPACE_SHARED;
    if (keys[KEY_LENGTH])
        array.length = expr_in_range(loader, keys[KEY_LENGTH]->value, params, "length", 1,
                                     MAX_ARRAY_BYTES / type_bytes(array.type));
    if (keys[KEY_VALUES])
        parse_values(loader, &array, keys[KEY_VALUES]->value, params);
    array.fill = parse_formula(loader, keys[KEY_FILL], params);
    array.expect = parse_formula(loader, keys[KEY_EXPECT], params);
    if (array.expect && array.space == SPACE_SHARED)
        fail(loader, keys[KEY_EXPECT]->name,
             "a shared array is gone when its block leaves, so nothing can be expected of it");
    layout_add(loader, layout, array, type_bytes(array.type));
}

Layout arrays_build(Loader *loader, const Layer *layers, int count, const Names *params) {
    LIST(DraftArray) drafts = {0};
    Names places = {0};
    for (const Layer *layer = layers; layer < layers + count; layer++) {
        EACH (const Setting, setting, *layer) {
            if (setting->section != SECTION_ARRAY)
                continue;
            if (!names_find(&places, setting->owner)) {
                if (drafts.count == MAX_ARRAYS)
                    fail(loader, setting->owner, "there are more arrays than the limit of %d",
                         MAX_ARRAYS);
                names_set(&places, loader->arena, setting->owner, drafts.count);
                APPEND(loader->arena, drafts)->name = setting->owner;
            }
            if (setting->key)
                choose_setting(loader,
                               &drafts.items[names_find(&places, setting->owner)->value].keys,
                               layer, setting);
        }
    }
    Layout layout = {0};
    for (int i = 0; i < drafts.count; i++)
        add_array(loader, &layout, &drafts.items[i], params);
    return layout;
}
