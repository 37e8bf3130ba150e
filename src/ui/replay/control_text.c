#include "ui/replay/control_text.h"

int control_barrier_setter(const Kernel *kernel, int pc, int barrier) {
    int count = kernel->code.count;
    for (int back = 1; back <= count; back++) {
        int at = (pc - back + count) % count;
        ControlBits control = kernel->code.items[at].control;
        if (control.write_barrier == barrier || control.read_barrier == barrier)
            return at;
    }
    return -1;
}

Phrase control_barrier_text(const Kernel *kernel, int barrier, int setter) {
    if (setter < 0)
        return phrase("counter %d", barrier);
    const Instruction *instruction = &kernel->code.items[setter];
    const char *noun = instruction_noun(instruction);
    bool is_plain = !(instruction->effects & (LOADS | STORES | ASYNC_COPY));
    return phrase("counter %d, %sthe %s at 0x%x", barrier,
                  instruction->control.write_barrier == barrier ? "" : "the sources of ",
                  is_plain ? instruction_mnemonic(instruction).text : noun, instruction->address);
}

Phrase control_scoreboard_text(const Kernel *kernel, int pc) {
    ControlBits control = kernel->code.items[pc].control;
    Phrase text = {""};
    EACH_BIT (barrier, control.wait_mask)
        phrase_add(
            &text, "%s %s", *text.text ? ", and" : "waits for",
            control_barrier_text(kernel, barrier, control_barrier_setter(kernel, pc, barrier))
                .text);
    if (control.depbar_barrier != NO_SCOREBOARD_BARRIER)
        phrase_add(&text, "%swaits until counter %d is down to %d", *text.text ? "; " : "",
                   control.depbar_barrier, control.depbar_count);
    if (control.write_barrier != NO_SCOREBOARD_BARRIER)
        phrase_add(&text, "%sraises counter %d", *text.text ? "; " : "", control.write_barrier);
    if (control.read_barrier != NO_SCOREBOARD_BARRIER)
        phrase_add(&text, "%sraises counter %d until it has read its sources",
                   *text.text ? "; " : "", control.read_barrier);
    return text;
}

Phrase control_stall_text(ControlBits control) {
    return phrase("stall %d%s", control.stall, control.yields ? ", yields" : "");
}
