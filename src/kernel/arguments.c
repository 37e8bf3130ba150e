/* A scenario's `args`, converted to the kernel's parameters. */
#include "kernel/parser.h"

static _Noreturn void fail_argument(Parser *parser, Span text, int index, const char *needed) {
    fail(parser->loader, text, "argument %d, '%.*s', must be %s: the kernel is %s", index + 1,
         QUOTE(text), needed, signature_text(&parser->program).text);
}

static void bind_array(Parser *parser, Variable *variable, const Array *array, Span text) {
    const Parameter *parameter = &parser->program.parameters.items[variable->argument];
    if (array->space != SPACE_GLOBAL)
        fail_argument(parser, text, variable->argument, "a global array, not a shared one");
    if (parameter->is_aggregate) {
        if (array_bytes(array) != parameter->bytes)
            fail_argument(parser, text, variable->argument,
                          "an array with just the structure's bytes");
        variable->array = (int)(array - parser->kernel->layout->arrays.items);
    } else if (parameter->bytes != 8 || is_float(parameter->type)) {
        fail_argument(parser, text, variable->argument, "a number, not an array");
    }
    variable->value = array->address;
}

static void bind_number(Parser *parser, Variable *variable, Span text) {
    const Parameter *parameter = &parser->program.parameters.items[variable->argument];
    if (span_is_name(text) && !names_find(parser->kernel->params, text)) {
        Nearest nearest = {.typed = text};
        nearest_offer_all(&nearest, parser->kernel->params);
        nearest_offer_all(&nearest, &parser->kernel->layout->by_name);
        fail(parser->loader, text, "'%.*s' is no array and no parameter%s", QUOTE(text),
             nearest_hint(&nearest).text);
    }
    if (parameter->is_aggregate && parameter->bytes > 8)
        fail_argument(parser, text, variable->argument,
                      "an array that holds the structure's bytes");
    bool is_real = false;
    expr_number(parser->loader, text, parser->kernel->params, &is_real);
    /* Newer compilers declare a float as plain bits. */
    if (is_real && !is_float(parameter->type) && parameter->type != B32 && parameter->type != B64)
        fail_argument(parser, text, variable->argument, "an integer");
    variable->value = parse_constant(parser, text, parameter->is_aggregate ? U64 : parameter->type);
}

void bind_arguments(Parser *parser, int first_variable) {
    Span args = parser->kernel->args;
    int count = args.length > 0;
    for (int i = 0; i < args.length; i++)
        count += args.at[i] == ',';
    if (count != parser->program.parameters.count)
        fail(parser->loader, args.at ? args : parser->kernel->place,
             "the kernel takes %s, but 'args' gives %d: it is %s",
             counted(parser->program.parameters.count, "argument").text, count,
             signature_text(&parser->program).text);
    for (int i = 0; i < count; i++) {
        Span text = span_cut(&args, ",");
        const Array *array = layout_find(parser->kernel->layout, text);
        Variable *variable = &parser->variables.items[first_variable + i];
        if (array)
            bind_array(parser, variable, array, text);
        else
            bind_number(parser, variable, text);
    }
}

/* Only the body shows which parameters are pointers. A null one is fair. */
void check_pointers(Parser *parser) {
    Span args = parser->kernel->args;
    for (int i = 0; i < parser->program.parameters.count; i++) {
        Span text = span_cut(&args, ",");
        if (parser->program.parameters.items[i].is_pointer &&
            !layout_find(parser->kernel->layout, text) && !span_equals(text, "0"))
            fail_argument(parser, text, i, "an array");
    }
}
