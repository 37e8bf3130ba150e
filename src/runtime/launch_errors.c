#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for dladdr1 */
#include "runtime/launch_errors.h"

#include "exec/ignored_launches.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>

enum { MOST_NOTED = 16 };

/* The launches that this thread has listed since it last asked. A loop lists its launch once. */
static _Thread_local struct {
    int64_t thread;
    const void *callers[MOST_NOTED];
    int count;
} noted;

void launch_errors_note(const char *kernel, Status status, const void *caller) {
    for (int i = 0; i < noted.count; i++)
        if (noted.callers[i] == caller)
            return;
    Dl_info symbol;
    struct link_map *object = NULL;
    if (!runtime.session.folder || noted.count == MOST_NOTED ||
        !dladdr1(caller, &symbol, (void **)&object, RTLD_DL_LINKMAP))
        return;
    if (noted.count == 0)
        noted.thread = ++runtime.session.board->threads_with_errors;
    noted.callers[noted.count++] = caller;
    char *binary = realpath(*object->l_name ? object->l_name : "/proc/self/exe", NULL);
    /* The byte before a return address belongs to the call. */
    IgnoredLaunch launch = {.kernel = kernel,
                            .error = cudaGetErrorName(status),
                            .binary = binary ? binary : symbol.dli_fname,
                            .address = address_of(caller) - 1 - object->l_addr};
    if (!ignored_launches_add(&runtime.session, noted.thread, &launch))
        session_refuse(&runtime.session, "the temporary folder is full; set TMPDIR to another");
    free(binary);
}

void launch_errors_forget(void) {
    if (noted.count)
        ignored_launches_clear(&runtime.session, noted.thread);
    noted.count = 0;
}
