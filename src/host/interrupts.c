#include "host/interrupts.h"

#include "base/bits.h"

#include <stdatomic.h>

static const int SIGNALS[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
static struct sigaction old_actions[COUNT(SIGNALS)];
static atomic_int caught, is_from_terminal;

static void note_signal(int number, siginfo_t *details, __attribute__((unused)) void *context) {
    is_from_terminal = details->si_code > 0; /* kill() gives a code of 0 or less */
    caught = number;
}

void interrupts_catch(void) {
    struct sigaction action = {.sa_sigaction = note_signal, .sa_flags = SA_SIGINFO};
    for (size_t i = 0; i < COUNT(SIGNALS); i++)
        if (sigaction(SIGNALS[i], NULL, &old_actions[i]) == 0 &&
            old_actions[i].sa_handler != SIG_IGN)
            sigaction(SIGNALS[i], &action, NULL);
}

Interrupt interrupts_take(void) {
    int number = atomic_exchange(&caught, 0);
    return (Interrupt){.signal = number, .is_from_terminal = number && is_from_terminal};
}

void interrupts_release(void) {
    for (size_t i = 0; i < COUNT(SIGNALS); i++)
        sigaction(SIGNALS[i], &old_actions[i], NULL);
}
