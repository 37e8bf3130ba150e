/* Where in the program a call of the runtime comes from. */
#pragma once

#include "cuda/driver/context.h"

typedef struct {
    const char *binary; /* the path of the program or library; null if it is not known */
    uint64_t address;   /* as the binary's line table counts */
} HostCall;

HostCall callers_locate(Arena *arena, const void *return_address);
/* The innermost line of the user's own that has led to the present call, or null. */
const SourceLocation *callers_find_line(Arena *arena);
