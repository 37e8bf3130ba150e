#include "cuda/driver/context.h"

#include "cuda/driver/buffers.h"
#include "cuda/driver/launch_errors.h"
#include "host/allocation.h"
#include "host/source.h"

#include <fenv.h>
#include <locale.h>
#include <pthread.h>
#include <search.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

CudaContext cuda_context;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local CudaError last_error;
static void *objects;

/* The call under way. The program's locale and rounding must not reach the parser or the lanes. */
static const char *call_name;
static locale_t own_locale, program_locale;
static fenv_t program_rounding;

static void join(ErrorContext *errors, void *context) {
    (void)context;
    cuda_context.session = session_join(errors);
    const char *text = cuda_context.session.gpu_section;
    Document document = {0};
    document_read(errors, source_from_bytes(errors, "gpu.ini", text, strlen(text)), &document);
    if (!gpu_config_from_settings(errors->arena, &document, (Assignments){0}, &cuda_context.gpu,
                                  errors->error))
        error_propagate(errors);
}

static void start(void) {
    enum { BAD_INPUT = 2 };
    Error error;
    cuda_context.arena = allocation_arena();
    if (!error_try(&cuda_context.arena, &error, join, NULL)) {
        error_print(stderr, &error);
        _exit(BAD_INPUT);
    }
    device_start();
    buffers_explain_host_faults();
}

CudaError call_begin(const char *name) {
    pthread_mutex_lock(&lock);
    call_name = name + strspn(name, "_");
    if (!own_locale)
        own_locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    program_locale = uselocale(own_locale);
    fegetenv(&program_rounding);
    fesetenv(FE_DFL_ENV);
    if (!cuda_context.device)
        start();
    return cuda_context.sticky_error;
}

CudaError call_end(CudaError status) {
    fesetenv(&program_rounding);
    uselocale(program_locale);
    pthread_mutex_unlock(&lock);
    if (status)
        last_error = status;
    return status;
}

void call_clear_last_error(void) {
    last_error = cudaSuccess;
}

CudaError cudaPeekAtLastError(void) {
    launch_errors_forget();
    return CALL(last_error);
}

CudaError cudaGetLastError(void) {
    CudaError status = cudaPeekAtLastError();
    call_clear_last_error();
    return status;
}

static const struct {
    const char *name, *text;
    CudaError status;
} ERRORS[] = {
#define X(code, name, text) {"cuda" #name, text, cuda##name},
#include "cuda/driver/errors.inc"
#undef X
    {"unrecognized error code", "unrecognized error code", cudaSuccess}};

static size_t error_index(CudaError status) {
    size_t index = 0;
    while (index + 1 < COUNT(ERRORS) && ERRORS[index].status != status)
        index++;
    return index;
}

const char *cudaGetErrorName(CudaError status) {
    return ERRORS[error_index(status)].name;
}

const char *cudaGetErrorString(CudaError status) {
    return ERRORS[error_index(status)].text;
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
    Phrase key = phrase("%s %s", call_name, topic);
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
        message_print("%s gives %s: %s", call_name, cudaGetErrorName(status), reason.text);
    return status;
}

CudaError message_unsupported(const char *what) {
    if (message_is_first(what ? what : ""))
        message_print("%s%s%s is not supported", call_name, what ? " " : "", what ? what : "");
    return cudaErrorNotSupported;
}

/* Objects that overlap are equal, so any address in one finds it. */
static int compare_objects(const void *left, const void *right) {
    const DriverObject *a = left, *b = right;
    return a->kind != b->kind ? (int)a->kind - (int)b->kind
                              : (a->first > b->last) - (a->last < b->first);
}

void *object_new(ObjectKind kind, size_t bytes, uint64_t address, uint64_t size) {
    DriverObject *object = allocation_zeroed(1, bytes);
    *object = size ? (DriverObject){kind, address, address + size - 1}
                   : (DriverObject){kind, address_of(object), address_of(object)};
    DriverObject **slot = tsearch(object, &objects, compare_objects);
    if (!slot)
        allocation_fail();
    /* A library that is loaded may take the addresses of one that was unloaded. */
    *slot = object;
    return object;
}

static void *find(DriverObject wanted) {
    void *const *slot = tfind(&wanted, &objects, compare_objects);
    return slot ? *slot : NULL;
}

void *object_find(ObjectKind kind, uint64_t address) {
    return find((DriverObject){kind, address, address});
}

void *object_any(ObjectKind kind) {
    return find((DriverObject){kind, 0, UINT64_MAX});
}

void object_free(void *object) {
    tdelete(object, &objects, compare_objects);
    free(object);
}

CudaError object_destroy(ObjectKind kind, void *handle) {
    if (!object_find(kind, address_of(handle)))
        return cudaErrorInvalidResourceHandle;
    object_free(handle);
    return cudaSuccess;
}
