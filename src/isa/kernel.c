#include "isa/kernel.h"

#include <ctype.h>

Phrase instruction_text(const Instruction *instruction, int column) {
    Phrase result = {""};
    Span text = instruction->text;
    int used = 0;
    int words_before_operands = *text.at == '@' ? 2 : 1;
    for (int i = 0; i < text.length && used < 200; i++) {
        if (!isspace((unsigned char)text.at[i])) {
            result.text[used++] = text.at[i];
        } else if (result.text[used - 1] != ' ') {
            int until = --words_before_operands == 0 ? column : 0;
            do
                result.text[used++] = ' ';
            while (used < until);
        }
    }
    return result;
}

const char *instruction_noun(const Instruction *instruction) {
    static const char *const accesses[2][3] = {{"load", "store", "atomic"},
                                               {"shared load", "shared store", "shared atomic"}};
    static const char *const classes[CLASS_COUNT] = {[CLASS_TEXTURE] = "texture fetch",
                                                     [CLASS_TENSOR] = "matrix product",
                                                     [CLASS_CONSTANT] = "constant load",
                                                     [CLASS_DIVIDE] = "division",
                                                     [CLASS_SFU] = "special function",
                                                     [CLASS_FP64] = "double arithmetic",
                                                     [CLASS_SPECIAL] =
                                                         "read of a special register"};
    Effects effects = instruction->effects;
    if (effects & MBARRIER)
        return effects & LOADS ? "mbarrier test" : "mbarrier update";
    if (effects & COPIES)
        return is_access(instruction)                             ? "asynchronous copy"
               : instruction->opcode == OP_cp_async_commit__group ? "end of a group of copies"
                                                                  : "wait for copies";
    for (OpClass op_class = instruction->op_class; op_class != CLASS_INT;
         op_class = CLASS_PARENTS[op_class]) {
        if (classes[op_class])
            return classes[op_class];
        if (op_class == CLASS_PARENTS[op_class])
            break;
    }
    if (effects & REQUESTS)
        return accesses[instruction->op_class == CLASS_SHARED][!(effects & STORES) ? 0
                                                               : effects & LOADS   ? 2
                                                                                   : 1];
    return effects & BRANCHES                  ? "branch"
           : effects & (SYNCS_BLOCK | ARRIVES) ? "barrier"
           : effects & EXCHANGES               ? "exchange between lanes"
                                               : "arithmetic";
}

Phrase opcode_text(const Instruction *instruction) {
    Phrase text = instruction_text(instruction, 0);
    const char *word =
        *text.text == '@' && strchr(text.text, ' ') ? strchr(text.text, ' ') + 1 : text.text;
    return phrase("%.*s", (int)strcspn(word, " "), word);
}

int awaited_counters(const MachineCode *machine, Control control, int registers[COUNTERS + 1]) {
    int count = 0;
    EACH_BIT (counter, control.awaited)
        registers[count++] = machine->counters[counter].first;
    if (control.lowered != NO_COUNTER)
        registers[count++] = machine->counters[control.lowered].first + control.down_to;
    return count;
}

Phrase instruction_place(const Kernel *kernel, int pc) {
    const Instruction *instruction = &kernel->code.items[pc];
    if (instruction->origin < 0)
        return kernel->machine ? phrase("at 0x%x", instruction->address)
                               : phrase("line %d", instruction->line);
    const Origin *origin = &kernel->origins.items[instruction->origin];
    return instruction->text.source->is_compiled || kernel->machine
               ? phrase("%s:%d", origin->file, origin->line)
               : phrase("line %d (%s:%d)", instruction->line, origin->file, origin->line);
}

Phrase signature_text(const Kernel *kernel) {
    Phrase text = phrase("%s(", kernel->name);
    for (int i = 0; i < kernel->parameters.count; i++) {
        const Parameter *parameter = &kernel->parameters.items[i];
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

Phrase parameter_label(const Kernel *kernel, int index) {
    Span label = kernel->parameters.items[index].label;
    return label.length ? phrase("%.*s", QUOTE(label)) : phrase("arg%d", index + 1);
}
