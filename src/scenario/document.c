#include "scenario/document.h"

#include "host/source.h"
#include "scenario/params.h"

#include <stdlib.h>

static const char *const DETAIL_NAMES[] = {"source", "instructions", "in-order", NULL};

const char *const VIEW_NAMES[VIEW_COUNT + 1] = {
#define X(id, name) #name,
    VIEWS(X)
#undef X
};

static void read_variant(ErrorContext *errors, Document *document, Span name,
                         const IniSection *section) {
    if (span_is(name, "base") || span_is(name, "none"))
        error_raise(errors, name, "a variant cannot be called '%.*s', which steps use",
                    QUOTE(name));
    if (names_find(&document->variant_names, name))
        error_raise(errors, name, "variant '%.*s' is given twice", QUOTE(name));
    names_set(&document->variant_names, errors->arena, name, document->variants.count);
    Variant variant = {.name = span_string(errors->arena, name)};
    Names seen = {0};
    EACH (const IniEntry, entry, section->entries) {
        bool is_title = span_is(entry->key, "title");
        Setting setting =
            is_title
                ? (Setting){.section = SECTION_VARIANT, .name = entry->key, .line = entry->line}
            : span_is(entry->key, "points")
                ? setting_parse(errors, SECTION_SCENARIO, (Span){0}, entry)
                : setting_parse_dotted(errors, entry);
        setting_refuse_repeat(errors, &seen, &setting);
        if (is_title)
            variant.title = span_prose(errors->arena, entry->value);
        else
            *APPEND(errors->arena, variant.layer) = setting;
    }
    *APPEND(errors->arena, document->variants) = variant;
}

static void fail_variant(const Document *document, Span name, Error *error) {
    Nearest nearest = {.typed = name};
    Phrase all = {""};
    for (int i = 0; i < document->variants.count; i++) {
        nearest_offer(&nearest, document->variants.items[i].name);
        if (i < 12)
            phrase_add(&all, "%s%s", i ? ", " : "", document->variants.items[i].name);
    }
    error_set(error, name, "unknown variant '%.*s' (choices: %s)%s", QUOTE(name), all.text,
              nearest_hint(&nearest).text);
}

static int find_variant(const Document *document, Span name, Error *error) {
    const Name *found = names_find(&document->variant_names, name);
    if (found || span_is(name, "base"))
        return found ? (int)found->value : BASE_VARIANT;
    fail_variant(document, name, error);
    return NO_VARIANT;
}

static int choose_variant(ErrorContext *errors, const Document *document, Span name) {
    int index = find_variant(document, name, errors->error);
    if (index < 0)
        error_propagate(errors);
    return index;
}

bool number_ranges_hold(NumberRanges ranges, int number) {
    EACH (const NumberRange, range, ranges)
        if (range->first <= number && number <= range->last)
            return true;
    return false;
}

/* ranges = NUMBER [".." NUMBER] ("," ranges)* */
static NumberRanges read_ranges(ErrorContext *errors, Span rest, const Names *params,
                                const char *what, int low, int high) {
    NumberRanges ranges = {0};
    while (rest.at) {
        Span last = span_cut(&rest, ",");
        int first = (int)expr_in_range(errors, span_cut(&last, ".."), params, what, low, high);
        *APPEND(errors->arena, ranges) = (NumberRange){
            .first = first,
            .last = last.at ? (int)expr_in_range(errors, last, params, what, first, high) : first};
    }
    return ranges;
}

/* A bare number could be taken for a cycle, so a step must say "line". */
static Breakpoint read_breakpoint(ErrorContext *errors, Span value, const Names *params) {
    Span rest = value, place = span_cut(&rest, ",");
    if (span_find(place, "line") != place.at && !span_is(place, "divergence") &&
        !span_is(place, "barrier"))
        error_raise(errors, value,
                    "expected 'line N', 'divergence' or 'barrier', and maybe ', time N' after it");
    return breakpoint_parse(errors, value, params);
}

static void set_in_step(ErrorContext *errors, const Document *document, const Names *params,
                        LectureStep *step, const Setting *setting) {
    Span value = setting->value;
    switch (setting->key->kind) {
    case KEY_AT: step->at = read_breakpoint(errors, value, params); break;
    case KEY_LINE:
        step->line = span_is(value, "last")
                         ? 0
                         : (int)expr_in_range(errors, value, params, "line", 1, INT32_MAX);
        break;
    case KEY_LIGHT_LINES:
        step->lit_lines = read_ranges(errors, value, params, "a line", 1, INT32_MAX);
        break;
    case KEY_LIGHT_WARPS:
        step->lit_warps = read_ranges(errors, value, params, "a warp", 0, MAX_WARPS - 1);
        break;
    case KEY_PANELS: step->hides_panels = !setting_is_yes(errors, setting); break;
    case KEY_CYCLE:
        step->at.kind = BREAK_NONE;
        step->cycle = span_is(value, "end")
                          ? NEVER
                          : expr_in_range(errors, value, params, "cycle", 0, NEVER - 1);
        break;
    case KEY_VIEW: step->view = (View)names_choose_word(errors, value, "view", VIEW_NAMES); break;
    case KEY_VARIANT: step->variant = choose_variant(errors, document, value); break;
    case KEY_COMPARE:
        step->compare =
            span_is(value, "none") ? NO_VARIANT : choose_variant(errors, document, value);
        break;
    case KEY_WARP:
        step->warp = (int)expr_in_range(errors, value, params, "warp", 0, MAX_WARPS - 1);
        break;
    case KEY_SM: step->sm = (int)expr_in_range(errors, value, params, "sm", 0, MAX_SMS - 1); break;
    case KEY_ARRAY: step->array = value; break;
    case KEY_DETAIL:
        step->detail = (Detail)names_choose_word(errors, value, "detail", DETAIL_NAMES);
        step->has_detail = true;
        break;
    case KEY_COLUMNS:
        step->columns = expr_in_range(errors, value, params, "columns", 1, MAX_COLUMNS);
        break;
    case KEY_ZOOM:
        step->zoom = span_is(value, "fit")
                         ? ZOOM_FIT
                         : expr_in_range(errors, value, params, "zoom", 1, MAX_ZOOM);
        break;
    default:
        if (step->words)
            error_raise(errors, setting->name, "a step has 'say' or 'ask', not both");
        step->words = span_prose(errors->arena, value);
        step->asks = setting->key->kind == KEY_ASK;
    }
}

/* `step` comes in as the step before. */
static void read_step(ErrorContext *errors, const Document *document, const Names *params,
                      const IniSection *section, Span name, LectureStep *step) {
    step->name = span_string(errors->arena, name);
    step->words = NULL;
    step->asks = false;
    step->lit_lines = step->lit_warps = (NumberRanges){0};
    Names seen = {0};
    bool has_stop = false, has_warp = false;
    EACH (const IniEntry, entry, section->entries) {
        Setting setting = setting_parse(errors, SECTION_STEP, name, entry);
        setting_refuse_repeat(errors, &seen, &setting);
        set_in_step(errors, document, params, step, &setting);
        has_warp |= setting.key->kind == KEY_WARP;
        if (setting.key->kind != KEY_CYCLE && setting.key->kind != KEY_AT)
            continue;
        if (has_stop)
            error_raise(errors, setting.name, "a step has 'cycle' or 'at', not both");
        has_stop = true;
        step->stop = setting.value;
    }
    if (has_stop && has_warp)
        step->at.warp = step->warp;
    if (has_stop || has_warp)
        step->selects_found_warp = step->at.kind != BREAK_NONE && !has_warp;
}

/* Steps come last, because they name variants and parameters from anywhere in the file. */
static void read_steps(ErrorContext *errors, Document *document, const IniFile *file) {
    Params params = {0};
    Names names = {0};
    LectureStep step = {.at = {.kind = BREAK_NONE}, .compare = NO_VARIANT, .zoom = 1};
    EACH (const IniSection, section, *file) {
        Span name = {0};
        if (section_parse_header(errors, section->name, &name) != SECTION_STEP)
            continue;
        if (names.count == 0)
            params = params_resolve(errors, &document->layer, 1);
        if (names_find(&names, name))
            error_raise(errors, name, "step '%.*s' is given twice", QUOTE(name));
        names_set(&names, errors->arena, name, 0);
        read_step(errors, document, &params.values, section, name, &step);
        *APPEND(errors->arena, document->steps) = step;
    }
}

void document_read(ErrorContext *errors, Source *source, Document *document) {
    IniFile file = ini_read(errors, source, setting_is_prose);
    Names seen = {0};
    document->source = source;
    document->is_gpu_preset = file.count > 0;
    APPEND(errors->arena, document->variants)->name = "base";
    EACH (const IniSection, section, file) {
        Span owner = {0};
        Section kind = section_parse_header(errors, section->name, &owner);
        document->is_gpu_preset &= section_describes_gpu(kind);
        if (kind == SECTION_VARIANT)
            read_variant(errors, document, owner, section);
        if (kind >= SECTION_VARIANT)
            continue;
        if (section->entries.count == 0 && (kind == SECTION_ARRAY || kind == SECTION_UNIT))
            *APPEND(errors->arena, document->layer) =
                (Setting){.section = kind, .owner = owner, .name = owner};
        EACH (const IniEntry, entry, section->entries) {
            Setting setting = setting_parse(errors, kind, owner, entry);
            setting_refuse_repeat(errors, &seen, &setting);
            *APPEND(errors->arena, document->layer) = setting;
        }
    }
    read_steps(errors, document, &file);
}

typedef struct {
    Document *document;
    const char *name, *text;
    size_t size;
} DocumentInput;

static void open_document(ErrorContext *errors, void *context) {
    const DocumentInput *job = context;
    Source *source = job->text ? source_from_bytes(errors, job->name, job->text, job->size)
                               : source_find(errors, span_literal(job->name), BUNDLED_LESSON);
    if (text_ends_with(source->name, ".cu"))
        error_raise(errors, span_of(source),
                    "this is a CUDA program, not a scenario; 'warploom exec FILE' runs it, and "
                    "'warploom new FILE' writes a scenario for one kernel");
    if (text_ends_with(source->name, ".ptx"))
        error_raise(
            errors, span_of(source),
            "this is a kernel, not a scenario; 'warploom new KERNEL.ptx' writes a scenario for it");
    document_read(errors, source, job->document);
}

Document *document_from_text(const char *name, const char *text, size_t size, Error *error) {
    DocumentInput job = {
        .document = calloc(1, sizeof(Document)), .name = name, .text = text, .size = size};
    if (!job.document)
        error_set_no_memory(error);
    else if (error_try(&job.document->arena, error, open_document, &job))
        return job.document;
    document_free(job.document);
    return NULL;
}

Document *document_open(const char *name, Error *error) {
    return document_from_text(name, NULL, 0, error);
}

void document_free(Document *document) {
    if (document)
        arena_free(&document->arena);
    free(document);
}

int document_variant(const Document *document, const char *name, Error *error) {
    return name ? find_variant(document, span_literal(name), error) : BASE_VARIANT;
}

int document_step(const Document *document, const char *name, Error *error) {
    Nearest nearest = {.typed = span_literal(name)};
    Phrase all = {""};
    for (int i = 0; i < document->steps.count; i++) {
        if (strcmp(document->steps.items[i].name, name) == 0)
            return i;
        nearest_offer(&nearest, document->steps.items[i].name);
        phrase_add(&all, "%s%s", i ? ", " : "", document->steps.items[i].name);
    }
    error_set(error, (Span){0}, "unknown step '%s' (choices: %s)%s", name,
              *all.text ? all.text : "none", nearest_hint(&nearest).text);
    return -1;
}

const Setting *document_prose(const Document *document, KeyKind kind) {
    EACH (const Setting, setting, document->layer)
        if (setting->key && setting->key->kind == kind)
            return setting;
    return NULL;
}
