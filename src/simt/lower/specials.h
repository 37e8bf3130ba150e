/* %tid, %ctaid and their kind. */
#pragma once

#include "simt/launch.h"
#include "simt/lower/code.h"

typedef struct {
    int64_t block;
    int sm, thread;
    Cycle now;
} ThreadPosition;

/* The rows of one bank, whose first lane is at `first`. */
void fill_specials(const Launch *launch, const Code *code, Bank bank, ThreadPosition first,
                   Row *rows);
uint64_t special_value(const Launch *launch, Special special, ThreadPosition where);
