#include "frontend/ptx/type_inference.h"

#include <ctype.h>
#include <stdlib.h>

static Type builtin_type(char code) {
    static const char codes[] = "bcahstijlmxyfd";
    static const Type types[] = {U8, S8, S8, U8, S16, U16, S32, U32, S64, U64, S64, U64, F32, F64};
    const char *found = code ? strchr(codes, code) : NULL;
    return found ? types[found - codes] : NO_TYPE;
}

void ptx_read_mangled_types(Kernel *kernel) {
    Phrase name = phrase("%.*s", kernel->entry.length, kernel->entry.at);
    if (strncmp(name.text, "_Z", 2) != 0 || !isdigit((unsigned char)name.text[2]))
        return;
    char *at = NULL;
    long length = strtol(name.text + 2, &at, 10);
    if (length > (long long)strlen(at))
        return;
    at += length;
    Parameter seen[2 * MAX_ARGUMENTS]; /* the types that "S_", "S0_" and so on repeat */
    int seen_count = 0;
    for (int i = 0; i < kernel->parameters.count; i++) {
        Parameter read = {.is_pointer = *at == 'P'};
        at += read.is_pointer;
        bool qualified = *at == 'K' || *at == 'V';
        at += strspn(at, "KV");
        if (*at == 'S' && !read.is_pointer) {
            long index = at[1] == '_' ? 0 : strtol(at + 1, NULL, 36) + 1;
            at = strchr(at, '_');
            if (!at || index < 0 || index >= seen_count)
                return;
            read = seen[index];
        } else {
            read.element = builtin_type(*at);
            if (!read.element)
                return;
            if (qualified)
                seen[seen_count++] = (Parameter){.element = read.element};
            if (read.is_pointer)
                seen[seen_count++] = read;
        }
        at++;
        kernel->parameters.items[i].is_pointer = read.is_pointer;
        kernel->parameters.items[i].element = read.is_pointer ? read.element : NO_TYPE;
    }
}

typedef struct {
    int parameter; /* one plus the parameter that the register's value comes from, or 0 */
    bool certain;  /* the value went through cvta, so it is an address */
} PointerTrace;

static PointerTrace trace_source(const PointerTrace *traces, const Instruction *instruction,
                                 int index) {
    if (index >= instruction->sources.count)
        return (PointerTrace){0};
    const Operand *source = &instruction->sources.items[index];
    if (source->kind == OPERAND_PARAMETER && type_bytes(source->type) == 8)
        return (PointerTrace){.parameter = source->index + 1, .certain = false};
    return source->kind == OPERAND_REGISTER ? traces[source->index] : (PointerTrace){0};
}

void ptx_infer_parameter_types(PtxParser *parser) {
    Kernel *kernel = &parser->kernel;
    PointerTrace *traces = NEW(parser->arena, PointerTrace, kernel->registers.count);
    EACH (const Instruction, at, kernel->code) {
        PointerTrace trace = trace_source(traces, at, 0);
        PointerTrace other = trace_source(traces, at, at->opcode == OP_mad ? 2 : 1);
        bool copies_in = at->opcode == OP_cp_async ||
                         (at->opcode == OP_cp_async_bulk && at->modifiers.space == SPACE_SHARED);
        if (at->opcode == OP_mad || copies_in ||
            (at->opcode == OP_add && !trace.certain && (other.certain || !trace.parameter)))
            trace = other;
        trace.certain |= at->opcode == OP_cvta;
        if (!trace.parameter || kernel->parameters.items[trace.parameter - 1].bytes > 8)
            continue;
        Parameter *parameter = &kernel->parameters.items[trace.parameter - 1];
        parameter->is_pointer |= trace.certain;
        parameter->is_address |= is_access(at) && at->op_class != CLASS_TEXTURE;
        parameter->is_texture |= at->op_class == CLASS_TEXTURE;
        if (is_access(at) && !parameter->element && !(at->effects & ASYNC_COPY))
            parameter->element = at->modifiers.type;
        bool propagates = at->opcode == OP_mov || at->opcode == OP_cvta || at->opcode == OP_add ||
                          at->opcode == OP_mad;
        if (propagates && at->results.items[0].kind == OPERAND_REGISTER)
            traces[at->results.items[0].index] = trace;
    }
}

static Symbol *symbol_in(Kernel *kernel, Symbol *const *traces, const Operand *operand) {
    if (operand->kind == OPERAND_ADDRESS)
        return operand->index == DYNAMIC_SHARED ? &kernel->dynamic
                                                : &kernel->symbols.list.items[operand->index];
    return operand->kind == OPERAND_REGISTER ? traces[operand->index] : NULL;
}

/* A compiler may move several elements at once, or move a float as plain bits. So the smallest
 * type wins, and a float wins over another type of its size. */
static void note_element(Symbol *symbol, Type type) {
    Type known = symbol->element;
    type = element_type(type);
    bool is_better = !known || type_bytes(type) < type_bytes(known) ||
                     (type_bytes(type) == type_bytes(known) && is_float(type));
    if (symbol->type == B8 && is_better && symbol->length % type_bytes(type) == 0)
        symbol->element = type;
}

void ptx_infer_symbol_types(PtxParser *parser) {
    Kernel *kernel = &parser->kernel;
    Symbol **traces = NEW(parser->arena, Symbol *, kernel->registers.count);
    EACH (const Instruction, at, kernel->code) {
        Symbol *symbol = NULL;
        for (int i = 0; i < (is_access(at) ? 1 : at->sources.count) && !symbol; i++)
            symbol = symbol_in(kernel, traces, &at->sources.items[i]);
        if (symbol && is_access(at) && !(at->effects & ASYNC_COPY) && at->indexed_symbol < 0)
            note_element(symbol, at->modifiers.type);
        bool propagates = at->opcode == OP_mov || at->opcode == OP_cvta || at->opcode == OP_cvt ||
                          at->opcode == OP_add || at->opcode == OP_mad;
        if (at->results.count && at->results.items[0].kind == OPERAND_REGISTER)
            traces[at->results.items[0].index] = propagates ? symbol : NULL;
    }
}
