#include "frontend/ptx/entries.h"

#include "frontend/ptx/declarations.h"
#include "frontend/ptx/functions.h"
#include "frontend/ptx/scopes.h"
#include "frontend/ptx/subroutines.h"
#include "frontend/ptx/type_inference.h"

#include <ctype.h>

typedef Phrase Demangler(Span mangled);
/* The ways to write a kernel's name, from the shortest to the longest. */
static Demangler *const DEMANGLERS[] = {demangle_plain, demangle_full, demangle_with_parameters};

/* The shortest form of the entry's name that no other kernel of the module shares. It is empty if
 * the names differ only beyond the room of a Phrase, as those of CUB do. */
static Phrase distinct_name(const PtxParser *parser, const PtxFunction *entry) {
    for (size_t i = 0; i < COUNT(DEMANGLERS); i++) {
        Phrase name = DEMANGLERS[i](entry->name);
        int matches = 0;
        EACH (const PtxFunction, other, parser->functions)
            matches += other->is_entry && strcmp(DEMANGLERS[i](other->name).text, name.text) == 0;
        if (matches == 1)
            return name;
    }
    return (Phrase){""};
}

/* A name by which the user can choose the entry. */
static Phrase name_to_type(const PtxParser *parser, const PtxFunction *entry) {
    Phrase name = distinct_name(parser, entry);
    return *name.text ? name : phrase("%.*s", entry->name.length, entry->name.at);
}

/* Kernels that no readable name tells apart are numbered in the module's order. */
static Phrase name_to_show(const PtxParser *parser, const PtxFunction *entry) {
    Phrase name = distinct_name(parser, entry);
    if (*name.text)
        return name;
    name = demangle_plain(entry->name);
    int number = 1;
    for (const PtxFunction *other = parser->functions.items; other < entry; other++)
        number += other->is_entry && strcmp(demangle_plain(other->name).text, name.text) == 0;
    return phrase("%s (%d)", name.text, number);
}

static bool equal_ignoring_spaces(Span typed, const char *name) {
    for (const char *at = typed.at;; at++, name++) {
        while (at < span_end(typed) && isspace((unsigned char)*at))
            at++;
        name += strspn(name, " ");
        if (at == span_end(typed) || *at != *name)
            return at == span_end(typed) && !*name;
    }
}

/* Whether `typed` is a name of the function. The user may leave out the namespaces. */
static bool is_named(const PtxFunction *function, Span typed) {
    size_t scope = strlen(demangle_plain(function->name).text) -
                   strlen(demangle_unqualified(function->name).text);
    for (size_t i = 0; i < COUNT(DEMANGLERS); i++) {
        Phrase name = DEMANGLERS[i](function->name);
        if (equal_ignoring_spaces(typed, name.text) ||
            (scope <= strlen(name.text) && equal_ignoring_spaces(typed, name.text + scope)))
            return true;
    }
    return false;
}

bool ptx_is_library_kernel(Span mangled) {
    Phrase name = demangle_plain(mangled);
    Span rest = span_literal(name.text), outermost = span_cut(&rest, "::");
    return rest.at && (span_equals(outermost, "cub") || span_equals(outermost, "thrust"));
}

/* Whether the kernel can be meant when the user gives no name. A library's kernel can be meant
 * only if the module has no kernel of the user's. */
static bool is_candidate(const PtxParser *parser, const PtxFunction *function) {
    if (!ptx_is_library_kernel(function->name))
        return true;
    EACH (const PtxFunction, other, parser->functions)
        if (other->is_entry && !ptx_is_library_kernel(other->name))
            return false;
    return true;
}

/* Lists the kernels that `typed` names, or all candidates if `typed` is empty, as far as a
 * message has room. */
static Phrase list_entries(const PtxParser *parser, Span typed) {
    Phrase list = {""};
    EACH (const PtxFunction, function, parser->functions)
        if (function->is_entry && strlen(list.text) + 1 < sizeof list.text &&
            (typed.length ? is_named(function, typed) : is_candidate(parser, function)))
            phrase_add(&list, "%s%s", *list.text ? ", " : "", name_to_type(parser, function).text);
    return list;
}

static const PtxFunction *choose_entry(PtxParser *parser, Span wanted, Span place) {
    EACH (const PtxFunction, function, parser->functions)
        if (function->is_entry && function->name.length == wanted.length &&
            memcmp(function->name.at, wanted.at, wanted.length) == 0)
            return function;
    const PtxFunction *chosen = NULL;
    int matches = 0;
    Nearest nearest = {.typed = wanted};
    EACH (const PtxFunction, function, parser->functions) {
        if (!function->is_entry)
            continue;
        nearest_offer(&nearest, demangle_plain(function->name).text);
        if (wanted.length ? is_named(function, wanted) : is_candidate(parser, function)) {
            chosen = function;
            matches++;
        }
    }
    if (matches == 1)
        return chosen;
    Phrase all = list_entries(parser, (Span){0});
    if (!*all.text)
        error_raise(parser->errors, place, "this module has no kernel (no .entry)");
    if (!wanted.length)
        error_raise(parser->errors, place,
                    "this module has several kernels; choose one with 'entry': %s", all.text);
    if (matches > 1)
        error_raise(parser->errors, wanted, "'%.*s' names several kernels; choose one of %s",
                    QUOTE(wanted), list_entries(parser, wanted).text);
    error_raise(parser->errors, wanted, "there is no kernel called '%.*s' (the module has %s)%s",
                QUOTE(wanted), all.text, nearest_hint(&nearest).text);
}

static bool same_name_part(Demangler *demangler, Span mangled, Span other) {
    return other.length && strcmp(demangler(mangled).text, demangler(other).text) == 0;
}

static Phrase parameter_types(Span mangled) {
    Phrase name = demangle_with_parameters(mangled);
    const char *bracket = strchr(name.text, '(');
    return bracket ? phrase("%s", bracket) : name;
}

static int count_parameters(const PtxFunction *function) {
    Span rest = function->parameters.token;
    if (function->parameters.kind == TOKEN_END)
        return 0;
    int count = 0;
    rest = span_between(rest, rest.at, function->tuning.taken);
    for (span_cut(&rest, ".param"); rest.at; span_cut(&rest, ".param"))
        count++;
    return count;
}

/* Scores how well a kernel fits the hints, or returns -1 if it cannot be meant. Each criterion
 * outweighs all the later criteria together. A mangled `hints->entry` is matched by its name
 * alone, because it also spells parameter types that a correct kernel may declare differently. */
static int match_score(const PtxFunction *function, const EntryHints *hints) {
    bool is_mangled = hints->entry.length && span_find(hints->entry, "_Z") == hints->entry.at;
    Span name = function->name, like = is_mangled ? hints->entry : hints->like;
    bool has_name = same_name_part(demangle_unqualified, name, like);
    if (!function->is_entry || ptx_is_library_kernel(function->name) ||
        (is_mangled ? !has_name : hints->entry.length && !is_named(function, hints->entry)))
        return -1;
    bool criteria[] = {has_name, count_parameters(function) == hints->parameter_count,
                       same_name_part(demangle_full, name, like),
                       same_name_part(parameter_types, name, like)};
    int score = 0;
    for (size_t i = 0; i < COUNT(criteria); i++)
        score = 2 * score + criteria[i];
    return score;
}

Span ptx_module_likeliest_entry(const PtxModule *module, const EntryHints *hints) {
    Span chosen = {0};
    int best = -1;
    EACH (const PtxFunction, function, module->top.functions) {
        int score = match_score(function, hints);
        if (score >= best)
            chosen = score > best ? function->name : (Span){0};
        best = MAX(best, score);
    }
    return chosen;
}

/* Parses the performance-tuning directives, such as .maxntid. Only the chosen kernel's
 * directives are parsed, so that an unsupported directive of another kernel does no harm. */
static void parse_tuning_directives(PtxParser *parser, Lexer lexer) {
    enum { REQUIRED_THREADS, MOST_THREADS };
    static const char *const known[] = {".reqntid", ".maxntid",  ".minnctapersm", ".maxnctapersm",
                                        ".maxnreg", ".noreturn", ".pragma",       NULL};
    Kernel *kernel = &parser->kernel;
    for (; lexer.kind == TOKEN_DIRECTIVE; ptx_skip_tuning_directive(&lexer)) {
        Lexer numbers = lexer;
        Span word = lexer_take(&numbers);
        if (span_find(word, "cluster"))
            error_raise(parser->errors, word,
                        "'%.*s' is not supported: Warploom does not model block clusters",
                        QUOTE(word));
        int directive = names_choose_word(parser->errors, word, "directive", known);
        int64_t size[3] = {1, 1, 1}, product = 1;
        for (int axis = 0; axis < 3 && numbers.kind == TOKEN_NUMBER; axis++) {
            product *= size[axis] =
                expr_in_range(parser->errors, lexer_take(&numbers), parser->constants,
                              "this number", 1, INT32_MAX / product);
            lexer_accept(&numbers, ',');
        }
        if (directive == REQUIRED_THREADS)
            memcpy(kernel->required_threads, size, sizeof size);
        if (directive <= MOST_THREADS)
            kernel->most_threads = product;
    }
}

static void declare_parameter(PtxParser *parser, PtxVariable variable) {
    Kernel *kernel = &parser->kernel;
    if (kernel->parameters.count == MAX_ARGUMENTS)
        error_raise(parser->errors, variable.name,
                    "this kernel has more parameters than the limit of %d", MAX_ARGUMENTS);
    Parameter parameter = {.name = variable.name,
                           .type = variable.type,
                           .offset = round_up(kernel->parameter_bytes, variable.alignment),
                           .bytes = variable_bytes(&variable),
                           .is_aggregate = variable.is_aggregate};
    kernel->parameter_bytes = parameter.offset + parameter.bytes;
    if (kernel->parameter_bytes > MAX_ARRAY_BYTES)
        error_raise(parser->errors, variable.name, "the parameters take more than the limit of %s",
                    phrase_bytes(MAX_ARRAY_BYTES).text);
    variable.parameter = kernel->parameters.count;
    variable.offset = (uint64_t)parameter.offset;
    ptx_declare_variable(parser, variable);
    *APPEND(parser->arena, kernel->parameters) = parameter;
}

void ptx_parse_entry(PtxParser *parser, Span name, Span place) {
    const PtxFunction *entry = choose_entry(parser, name, place);
    parser->kernel.entry = entry->name;
    parser->kernel.name =
        span_string(parser->arena, span_literal(name_to_show(parser, entry).text));
    parse_tuning_directives(parser, lexer_resume(parser->errors, entry->tuning));
    ptx_open_scope(parser, entry->unit->scope);
    for (Lexer list = lexer_resume(parser->errors, entry->parameters); ptx_next_in_list(&list);)
        declare_parameter(parser, ptx_parse_variable(parser, &list));
    ptx_read_mangled_types(&parser->kernel);
    ptx_parse_body(parser, entry);
    ptx_parse_subroutines(parser, entry);
    ptx_infer_parameter_types(parser);
    ptx_infer_symbol_types(parser);
}
