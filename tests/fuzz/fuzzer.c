/* libFuzzer's way in. FUZZ_TARGET, a letter from targets.h, keeps it to one target. */
#include "base/text.h"
#include "fuzz/targets.h"

#include <stdlib.h>

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const char *only;

int LLVMFuzzerInitialize(const int *argc, char ***argv) {
    (void)argc, (void)argv;
    text_start();
    only = getenv("FUZZ_TARGET");
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size > 0 && (!only || *data == (uint8_t)*only))
        fuzz_one(data, size);
    return 0;
}
