#include "gpu/machine.h"

#include <stdlib.h>

int machine_capability(const Machine *machine) {
    char *dot = NULL;
    long major = strtol(machine->capability, &dot, 10);
    return *dot == '.' ? (int)(10 * major + dot[1] - '0') : 0;
}

int64_t unit_hold(const Machine *machine, OpClass op_class, int unit) {
    return machine->classes[op_class].passes *
           divide_up(machine->warp_size, machine->units[unit].lanes);
}

int unit_instances(const Machine *machine, int unit) {
    return (int)(machine->units[unit].count *
                 (machine->units[unit].per == PER_SM ? 1 : machine->schedulers));
}
