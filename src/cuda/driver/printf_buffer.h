/* What kernels print. As on a GPU, it appears when the host next waits. */
#pragma once

#include "simt/warp.h"

void hold_output(Printed printed);
void print_held_output(void);
