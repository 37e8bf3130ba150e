/* Which of a kernel's parameters are pointers, and to what. PTX calls them all u64. */
#include "kernel/parser.h"

#include <ctype.h>
#include <stdlib.h>

static Type builtin_type(char code) {
    static const char codes[] = "bcahstijlmxyfd";
    static const Type types[] = {U8, S8, S8, U8, S16, U16, S32, U32, S64, U64, S64, U64, F32, F64};
    const char *found = code ? strchr(codes, code) : NULL;
    return found ? types[found - codes] : NO_TYPE;
}

/* Reads as far as the parameters of a plain C++ function are built-in types and pointers to them.
 */
void read_mangled_types(Program *program) {
    Phrase name = phrase("%.*s", program->entry.length, program->entry.at);
    if (strncmp(name.text, "_Z", 2) != 0 || !isdigit((unsigned char)name.text[2]))
        return;
    char *at = NULL;
    long length = strtol(name.text + 2, &at, 10);
    if (length > (long)strlen(at))
        return;
    at += length;
    Parameter seen[2 * MAX_ARGUMENTS]; /* the types that "S_", "S0_" and so on repeat */
    int seen_count = 0;
    for (int i = 0; i < program->parameters.count; i++) {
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
        program->parameters.items[i].is_pointer = read.is_pointer;
        program->parameters.items[i].element = read.is_pointer ? read.element : NO_TYPE;
    }
}

typedef struct {
    int argument; /* plus one, that a register's value comes from */
    bool certain; /* it went through cvta, so it is an address */
} Trace;

static Trace trace_of(const Trace *traces, const Operand *operand) {
    return operand->kind == OPERAND_REGISTER ? traces[operand->index] : (Trace){0};
}

/* Follows each 64-bit argument through moves and additions to the accesses that it addresses. */
void trace_pointers(Parser *parser) {
    Program *program = &parser->program;
    Trace *traces = NEW(parser->arena, Trace, program->registers.count);
    EACH (const Instruction, at, program->code) {
        Trace trace = trace_of(traces, &at->reads[0]);
        Trace other = trace_of(traces, &at->reads[at->opcode == OP_mad ? 2 : 1]);
        if (at->argument >= 0)
            trace = (Trace){type_bytes(at->form.type) == 8 ? at->argument + 1 : 0, false};
        if (at->opcode == OP_mad ||
            (at->opcode == OP_add && !trace.certain && (other.certain || !trace.argument)))
            trace = other;
        trace.certain |=
            at->opcode == OP_cvta || (is_access(at->opcode) && parser->kernel->unbound);
        if (!trace.argument)
            continue;
        Parameter *parameter = &program->parameters.items[trace.argument - 1];
        parameter->is_pointer |= trace.certain;
        if (is_access(at->opcode) && !parameter->element)
            parameter->element = at->form.type;
        bool carries = at->opcode == OP_mov || at->opcode == OP_cvta || at->opcode == OP_add ||
                       at->opcode == OP_mad;
        if (carries && at->results[0].kind == OPERAND_REGISTER)
            traces[at->results[0].index] = trace;
    }
}

Phrase signature_text(const Program *program) {
    Phrase text = phrase("%s(", plain_name(program->entry).text);
    for (int i = 0; i < program->parameters.count; i++) {
        const Parameter *parameter = &program->parameters.items[i];
        phrase_add(&text, "%s", i ? ", " : "");
        if (parameter->is_aggregate)
            phrase_add(&text, "a structure of %s", counted(parameter->bytes, "byte").text);
        else
            phrase_add(&text, "%s%s", type_name(parameter->type),
                       parameter->is_pointer ? " pointer" : "");
    }
    phrase_add(&text, ")");
    return text;
}
