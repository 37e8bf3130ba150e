/* Debian has no libraries for musl, so .ci/ports links those that were compiled for glibc. They
 * call a few functions under names that only glibc has. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PRINT(call)                                                                                \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    int length = call;                                                                             \
    va_end(arguments);                                                                             \
    return length

int __printf_chk(int flag, const char *format, ...) {
    PRINT(vprintf(format, arguments));
}
int __fprintf_chk(FILE *out, int flag, const char *format, ...) {
    PRINT(vfprintf(out, format, arguments));
}
int __sprintf_chk(char *to, int flag, size_t room, const char *format, ...) {
    PRINT(vsnprintf(to, room, format, arguments));
}
int __snprintf_chk(char *to, size_t size, int flag, size_t room, const char *format, ...) {
    PRINT(vsnprintf(to, size, format, arguments));
}
int __vfprintf_chk(FILE *out, int flag, const char *format, va_list arguments) {
    return vfprintf(out, format, arguments);
}
int __vsnprintf_chk(char *to, size_t size, int flag, size_t room, const char *format,
                    va_list arguments) {
    return vsnprintf(to, size, format, arguments);
}
void *__memcpy_chk(void *to, const void *from, size_t size, size_t room) {
    return memcpy(to, from, size);
}
char *__strcpy_chk(char *to, const char *from, size_t room) {
    return strcpy(to, from);
}
char *__strncpy_chk(char *to, const char *from, size_t size, size_t room) {
    return strncpy(to, from, size);
}
void __longjmp_chk(jmp_buf place, int value) {
    longjmp(place, value);
}

/* Check guards a lock against the cancelling of a thread, and no test cancels one. */
void __pthread_register_cancel(void *handler) {
}
void __pthread_unregister_cancel(void *handler) {
}
void __pthread_unwind_next(void *handler) {
    abort();
}
