/* The table of which key gives which command. The help screen is made from the same table,
 * and tests/cli/reference_test.c writes it into the man page. */
#pragma once

#include "ui/state/ui_command.h"

/* The keys that give a command, and their line in the help. */
typedef struct {
    int back[3];    /* keys that give the command with the value -1 */
    int forward[3]; /* keys that give it with 1, or the keys of a command that has no direction */
    CommandKind command;
    const char *label, *help; /* null if another row of the help names its keys */
} KeyBinding;

extern const KeyBinding BINDINGS[];
extern const int BINDING_COUNT;

/* Returns CMD_NONE for a key that is not bound. */
UiCommand bindings_command(int key);
