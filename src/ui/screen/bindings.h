/* Which key gives which command. The help is made from the same table. */
#pragma once

#include "ui/state/ui_command.h"

extern const KeyBinding BINDINGS[];
extern const int BINDING_COUNT;

/* CMD_NONE for a key that is not bound. */
UiCommand bindings_command(int key);
