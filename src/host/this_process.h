/* Facts about the running process. */
#pragma once

#include <stdbool.h>

int this_process_id(void);
bool this_process_may_read(const char *path);
bool this_process_may_execute(const char *path);
