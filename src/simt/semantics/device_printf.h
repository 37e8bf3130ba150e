/* printf in a kernel. */
#pragma once

#include "simt/op_handlers.h"

OpHandler device_printf;

enum { MOST_PRINTED_ARGUMENTS = 32 };

typedef struct {
    uint64_t address; /* a generic address */
    int bytes;
} PrintedArgument;

/* Finds the arguments that a lane's printf is about to read. Returns how many there are. */
int device_printf_arguments(const Warp *warp, const LoweredOp *op, int lane,
                            PrintedArgument *arguments);
