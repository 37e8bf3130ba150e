#include "cuda/driver/messages.h"

#include "host/allocation.h"

#include <stdarg.h>
#include <stdlib.h>

static const struct {
    const char *symbol, *meaning;
    CudaError status;
} ERRORS[] = {
#define X(code, name, text) {.symbol = "cuda" #name, .meaning = (text), .status = cuda##name},
#include "cuda/driver/errors.inc"
#undef X
    {.symbol = "unrecognized error code", .meaning = "unrecognized error code"}};

static size_t error_index(CudaError status) {
    size_t index = 0;
    while (index + 1 < COUNT(ERRORS) && ERRORS[index].status != status)
        index++;
    return index;
}

const char *message_error_name(CudaError status) {
    return ERRORS[error_index(status)].symbol;
}

const char *message_error_text(CudaError status) {
    return ERRORS[error_index(status)].meaning;
}

void message_print(const char *format, ...) {
    char text[4 * sizeof(Phrase)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    char *clean = allocation_clean_text(text);
    fflush(stdout);
    fprintf(stderr, "warploom: %s\n", clean);
    free(clean);
}

bool message_is_first(const char *topic) {
    static Names said;
    Phrase key = phrase("%s %s", cuda_context.call.name, topic);
    if (names_find(&said, span_literal(key.text)))
        return false;
    names_set(&said, &cuda_context.arena,
              span_literal(arena_format(&cuda_context.arena, "%s", key.text)), 0);
    return true;
}

CudaError message_refuse(CudaError status, const char *format, ...) {
    Phrase reason;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason.text, sizeof reason.text, format, arguments);
    va_end(arguments);
    if (message_is_first(format))
        message_print("%s gives %s: %s", cuda_context.call.name, message_error_name(status),
                      reason.text);
    return status;
}

CudaError message_unsupported(const char *part) {
    if (message_is_first(part ? part : ""))
        message_print("%s%s%s is not supported", cuda_context.call.name, part ? " " : "",
                      part ? part : "");
    return cudaErrorNotSupported;
}
