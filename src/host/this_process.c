#include "host/this_process.h"

#include <unistd.h>

int this_process_id(void) {
    return getpid();
}

bool this_process_may_read(const char *path) {
    return access(path, R_OK) == 0;
}

bool this_process_may_execute(const char *path) {
    return access(path, X_OK) == 0;
}
