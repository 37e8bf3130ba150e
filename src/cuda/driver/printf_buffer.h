/* What kernels print. As on a GPU, it appears when the host next waits. */
#pragma once

#include "simt/warp.h"

void printf_buffer_add(Printed printed);
void printf_buffer_flush(void);
