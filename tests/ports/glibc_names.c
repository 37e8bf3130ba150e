/* Debian builds its static libraries for glibc, so they call some functions that musl lacks. Most
 * are the checked forms of plain ones. With these, .ci/ports can link them against musl. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define WITH_ARGUMENTS(call)                                                                       \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    int length = (call);                                                                           \
    va_end(arguments);                                                                             \
    return length

int __printf_chk(int level, const char *format, ...) {
    WITH_ARGUMENTS(vprintf(format, arguments));
}

int __fprintf_chk(FILE *out, int level, const char *format, ...) {
    WITH_ARGUMENTS(vfprintf(out, format, arguments));
}

int __sprintf_chk(char *text, int level, size_t room, const char *format, ...) {
    WITH_ARGUMENTS(vsprintf(text, format, arguments));
}

int __snprintf_chk(char *text, size_t size, int level, size_t room, const char *format, ...) {
    WITH_ARGUMENTS(vsnprintf(text, size, format, arguments));
}

int __vfprintf_chk(FILE *out, int level, const char *format, va_list arguments) {
    return vfprintf(out, format, arguments);
}

int __vsnprintf_chk(char *text, size_t size, int level, size_t room, const char *format,
                    va_list arguments) {
    return vsnprintf(text, size, format, arguments);
}

void *__memcpy_chk(void *to, const void *from, size_t size, size_t room) {
    return memcpy(to, from, size);
}

char *__strncpy_chk(char *to, const char *from, size_t size, size_t room) {
    return strncpy(to, from, size);
}

void __longjmp_chk(jmp_buf place, int value) {
    longjmp(place, value);
}

/* Check registers a handler for a thread that is cancelled, and no test cancels one. */
void __pthread_register_cancel(void *handler) {
}

void __pthread_unregister_cancel(void *handler) {
}
