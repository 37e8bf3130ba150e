#include "host/crashes.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

static const char *(*explainer)(const void *address);

static void handle_fault(int signal, siginfo_t *fault, __attribute__((unused)) void *context) {
    const char *reason = explainer(fault->si_addr);
    if (reason)
        (void)!write(STDERR_FILENO, reason, strlen(reason));
    raise(signal);
}

void crashes_explain_with(const char *(*explain)(const void *address)) {
    struct sigaction action = {.sa_sigaction = handle_fault,
                               .sa_flags = (int)(SA_SIGINFO | SA_RESETHAND)},
                     old;
    explainer = explain;
    if (sigaction(SIGSEGV, NULL, &old) == 0 && old.sa_handler == SIG_DFL)
        sigaction(SIGSEGV, &action, NULL);
}

void crashes_kill_self(void) {
    raise(SIGKILL);
}
