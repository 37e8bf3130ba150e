#include "cuda/session/runtime_folder.h"

const char *runtime_folder(ErrorContext *errors) {
    error_raise(errors, (Span){0},
                "whole CUDA programs need Warploom's CUDA runtime, which this build leaves out; "
                "it is built only on Linux with glibc. Lessons, scenarios and saved launches run "
                "without it");
}
