/* Goes from the optimized build of a .cu file to one with -G, which has variables, and back. */
#pragma once

#include "ui/app/app.h"

/* The selected launch, thread and element stay selected. */
void app_switch_build(App *app);
