#include "advice/array_names.h"

#include "simt/address_names.h"

#include <ctype.h>

/* Takes the next name that a square bracket follows off `rest`. Empty if there is none. */
static Phrase next_indexed_name(Span *rest) {
    for (const char *bracket = NULL; rest->length && (bracket = span_find(*rest, "["));) {
        const char *start = bracket;
        while (start > rest->at && (isalnum((unsigned char)start[-1]) || start[-1] == '_'))
            start--;
        Span name = span_between(*rest, start, bracket);
        *rest = span_between(*rest, bracket + 1, span_end(*rest));
        if (span_is_name(name))
            return phrase("%.*s", QUOTE(name));
    }
    return (Phrase){""};
}

static const Symbol *symbol_called(const Kernel *kernel, const char *name) {
    EACH (const Symbol, symbol, kernel->symbols.list)
        if (strcmp(demangle_variable(symbol->declared).text, name) == 0)
            return symbol;
    return NULL;
}

static bool is_known_array(const Kernel *kernel, const char *name) {
    EACH (const Parameter, parameter, kernel->parameters)
        if (span_equals(parameter->label, name))
            return true;
    return symbol_called(kernel, name) ||
           (kernel->dynamic.type &&
            strcmp(demangle_variable(kernel->dynamic.declared).text, name) == 0);
}

/* PTX keeps no names of local arrays. So this is the first array of the line that is nothing else.
 */
Phrase array_name_local(const Inquiry *inquiry, int pc) {
    Span rest = source_text_at(inquiry->kernel, blamed_instruction(inquiry->kernel, pc));
    Phrase name = next_indexed_name(&rest);
    while (*name.text && is_known_array(kernel_ptx(inquiry->kernel), name.text))
        name = next_indexed_name(&rest);
    return name;
}

Phrase array_name_constant(const Inquiry *inquiry, int pc) {
    const Kernel *ptx = kernel_ptx(inquiry->kernel);
    Span rest = source_text_at(inquiry->kernel, blamed_instruction(inquiry->kernel, pc));
    for (Phrase name = next_indexed_name(&rest); *name.text; name = next_indexed_name(&rest)) {
        const Symbol *symbol = symbol_called(ptx, name.text);
        if (symbol && symbol->is_constant)
            return name;
    }
    const Symbol *only = NULL;
    int count = 0;
    EACH (const Symbol, symbol, ptx->symbols.list)
        if (symbol->is_constant && count++ == 0)
            only = symbol;
    return count == 1 ? demangle_variable(only->declared) : array_name_local(inquiry, pc);
}

/* The name of an array in global or shared memory, or nothing. An array that no argument points to
 * has only a made-up name, and the source may have a better. */
static Phrase array_name_at(Inquiry *inquiry, int pc) {
    const FinishedLaunch *finished = inquiry->finished;
    const Observation *seen = inquiry_seen(inquiry, pc);
    Phrase name = array_element_near(finished->launch, finished->memory, seen->space,
                                     (int64_t)seen->address, B8)
                      .name;
    return is_known_array(kernel_ptx(inquiry->kernel), name.text) || !*name.text
               ? name
               : array_name_local(inquiry, pc);
}

Phrase array_names_of(Inquiry *inquiry, const Suspects *suspects, const char *otherwise,
                      Advice *advice) {
    enum { MOST_NAMES = 3, MOST_ASKED = 64 };
    Phrase names[MOST_NAMES], text = {""};
    int count = 0;
    for (int i = -1; i < MIN(suspects->pcs.count, MOST_ASKED) && count < MOST_NAMES; i++) {
        names[count] = array_name_at(inquiry, i < 0 ? suspects->worst : suspects->pcs.items[i]);
        int same = 0;
        while (strcmp(names[same].text, names[count].text) != 0)
            same++;
        count += same == count && *names[count].text;
    }
    for (int i = 0; i < count; i++)
        phrase_add(&text, "%s`%.60s`", i == 0 ? "" : i + 1 < count ? ", " : " and ", names[i].text);
    advice->array = arena_format(inquiry->arena, "%s", count ? names->text : "");
    return count ? text : phrase("%s", otherwise);
}
