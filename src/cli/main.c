/* The program's entry point: parses the command line, runs the command and prints its error. */

#include "cli/check.h"
#include "cli/exec.h"
#include "cli/grade.h"
#include "cli/list.h"
#include "cli/new.h"
#include "cli/output_file.h"
#include "cli/record.h"
#include "cli/run.h"
#include "cli/sweep.h"
#include "cli/watch.h"
#include "host/allocation.h"
#include "host/progress_bar.h"

#include <jansson.h>
#include <signal.h>
#include <stdlib.h>

static ExitStatus dispatch(const Options *options, Error *error) {
    static ExitStatus (*const commands[])(const Options *, Error *) = {
#define X(name, operands, least, most, help) command_##name,
        COMMANDS(X)
#undef X
    };
    if (option(options, OPTION_HELP))
        options_print_help(stdout);
    else if (option(options, OPTION_VERSION))
        puts("warploom " PACKAGE_VERSION);
    else
        return commands[options->command](options, error);
    return STATUS_OK;
}

/* Jansson would silently leave out what it has no memory for, so this ends the program instead. */
static void *allocate_for_json(size_t size) {
    return allocation_zeroed(size, 1);
}

int main(int argc, char **argv) {
    Options options = {.arena = allocation_arena(), .unicode = text_start()};
    Error error = {0};
    /* Past `ulimit -f`, a write then fails as it does on a full disk, and is reported. */
    signal(SIGXFSZ, SIG_IGN);
    json_set_alloc_funcs(allocate_for_json, free);
    ExitStatus status = STATUS_BAD_INPUT;
    if (options_parse(&options, argc, argv, &error)) {
        options.unicode &= !option(&options, OPTION_ASCII);
        status = dispatch(&options, &error);
    }
    if (status == STATUS_BAD_INPUT && *error.message)
        error_print(stderr, &error);
    if (!output_close(stdout, "standard output", &error)) {
        error_print(stderr, &error);
        status = STATUS_BAD_INPUT;
    }
    arena_free(&options.arena);
    return (int)status;
}
