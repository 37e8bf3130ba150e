#include "scenario/arguments.h"

#include "frontend/ptx/literals.h"

typedef struct {
    ErrorContext *errors;
    const Kernel *kernel;
    const Names *params;
    const Parameter *parameter;
    Span text;
} ArgumentBinding;

static _Noreturn void refuse(const ArgumentBinding *binding, const char *needed) {
    error_raise(binding->errors, binding->text, "argument %d, '%.*s', must be %s: the kernel is %s",
                (int)(binding->parameter - binding->kernel->parameters.items) + 1,
                QUOTE(binding->text), needed, kernel_signature_text(binding->kernel).text);
}

static void check_array(const ArgumentBinding *binding, const Symbol *array) {
    const Parameter *parameter = binding->parameter;
    if (array->space == SPACE_SHARED)
        refuse(binding, "a global array, not a shared one");
    if (parameter->is_aggregate && symbol_bytes(array) != parameter->bytes)
        refuse(binding, "an array with just the structure's bytes");
    if (!parameter->is_aggregate && (parameter->bytes != 8 || is_float(parameter->type)))
        refuse(binding, "a number, not an array");
}

static uint64_t parse_number(const ArgumentBinding *binding) {
    const Parameter *parameter = binding->parameter;
    Span text = binding->text;
    if (span_is_name(text) && !names_find(binding->params, text)) {
        Nearest nearest = {.typed = text};
        nearest_offer_all(&nearest, binding->params);
        nearest_offer_all(&nearest, &binding->kernel->symbols.by_name);
        error_raise(binding->errors, text, "'%.*s' is no array and no parameter%s", QUOTE(text),
                    nearest_hint(&nearest).text);
    }
    if (parameter->is_aggregate && parameter->bytes > 8)
        refuse(binding, "an array that holds the structure's bytes");
    if (ptx_is_float_bits(text) && !parameter->is_pointer)
        return ptx_constant_bits(binding->errors, text, binding->params, parameter->type);
    bool is_real = false;
    expr_number(binding->errors, text, binding->params, &is_real);
    /* Newer compilers declare a float as plain bits. */
    if (is_real && !is_float(parameter->type) && parameter->type != B32 && parameter->type != B64)
        refuse(binding, "an integer");
    /* A pointer may be given as 0, or as a hexadecimal address. */
    if (parameter->is_pointer && !span_equals(text, "0") && span_find(text, "0x") != text.at)
        refuse(binding, "an array");
    return ptx_constant_bits(binding->errors, text, binding->params,
                             parameter->is_aggregate ? U64 : parameter->type);
}

const Argument *arguments_parse(ErrorContext *errors, Span args, Span place, const Kernel *kernel,
                                const Arrays *arrays, const Names *params) {
    int count = args.length > 0;
    for (int i = 0; i < args.length; i++)
        count += args.at[i] == ',';
    if (count != kernel->parameters.count)
        error_raise(errors, args.at ? args : place,
                    "the kernel takes %s, but 'args' gives %d: it is %s",
                    phrase_count(kernel->parameters.count, "argument").text, count,
                    kernel_signature_text(kernel).text);
    Argument *arguments = NEW(errors->arena, Argument, count);
    for (int i = 0; i < count; i++) {
        ArgumentBinding binding = {.errors = errors,
                                   .kernel = kernel,
                                   .params = params,
                                   .parameter = &kernel->parameters.items[i],
                                   .text = span_cut(&args, ",")};
        int symbol = symbols_find(&kernel->symbols, binding.text);
        if (symbol < 0) {
            arguments[i].bits = parse_number(&binding);
        } else {
            arguments[i].array = &arrays->items[symbol];
            check_array(&binding, arguments[i].array->symbol);
        }
    }
    return arguments;
}

const uint8_t *arguments_pack(Arena *arena, const Argument *arguments, const Kernel *kernel,
                              const uint64_t *addresses) {
    uint8_t *bytes = NEW(arena, uint8_t, kernel->parameter_bytes);
    for (int i = 0; i < kernel->parameters.count; i++) {
        const Parameter *parameter = &kernel->parameters.items[i];
        const Array *array = arguments[i].array;
        if (array && parameter->is_aggregate)
            memcpy(bytes + parameter->offset, array->bytes, parameter->bytes);
        else
            store_bits(bytes + parameter->offset,
                       array ? addresses[array->symbol - kernel->symbols.list.items]
                             : arguments[i].bits,
                       (int)MIN(parameter->bytes, 8));
    }
    return bytes;
}
