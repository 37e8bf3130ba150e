#include "cli/options.h"

#include "host/file_facts.h"
#include "host/threads.h"
#include "toolkit/nvcc_flags.h"

#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdlib.h>

static const struct {
    const char *name, *operands;
    int least, most;
    const char *help;
} COMMAND_ROWS[] = {
#define X(name, operands, least, most, help) {#name, operands, least, most, help},
    COMMANDS(X)
#undef X
};

static const struct {
    const char *name, *value, *help;
    int commands;
    char letter;
} OPTION_ROWS[] = {
#define X(id, name, letter, value, commands, help) {name, value, help, commands, letter},
    OPTIONS(X)
#undef X
};

/* getopt_long's codes for long options, and for an operand in its place. */
enum { FIRST_CODE = 256, OPERAND_CODE = 1 };
enum { MAX_THREADS = 1024 };

Phrase command_usage(Command command) {
    const char *operands = COMMAND_ROWS[command].operands;
    return command == COMMAND_watch ? phrase("warploom %s", operands)
                                    : phrase("warploom %s%s%s", COMMAND_ROWS[command].name,
                                             *operands ? " " : "", operands);
}

Phrase option_usage(Option which) {
    char letter = OPTION_ROWS[which].letter;
    Phrase usage = letter ? phrase("-%c, ", letter) : (Phrase){""};
    phrase_add(&usage, "--%s", OPTION_ROWS[which].name);
    if (OPTION_ROWS[which].value)
        phrase_add(&usage, " %s", OPTION_ROWS[which].value);
    return usage;
}

Phrase option_commands(Option which) {
    Phrase names = {""};
    int commands = OPTION_ROWS[which].commands;
    EACH_BIT (command, commands == FOR_ALL ? 0 : commands)
        phrase_add(&names, "%s%s", *names.text ? ", " : "",
                   command == COMMAND_watch ? "visualizer" : COMMAND_ROWS[command].name);
    return names;
}

void options_print_help(FILE *out) {
    fputs("Warploom shows how a GPU schedules warps, cycle by cycle.\n\nUsage:\n", out);
    for (int command = 0; command < COMMAND_COUNT; command++)
        fprintf(out, "  %s\n      %s\n", command_usage((Command)command).text,
                COMMAND_ROWS[command].help);
    fputs("\nA SCENARIO is an INI file or the name of a bundled lesson.\n\nOptions:\n", out);
    for (int i = 0; i < OPTION_COUNT; i++) {
        Phrase commands = option_commands((Option)i);
        fprintf(out, "  %-24s %s%s%s\n", option_usage((Option)i).text, commands.text,
                *commands.text ? ": " : "", OPTION_ROWS[i].help);
    }
    fputs("\nExit status: 0 done, 1 a check failed, 2 bad input, 3 the kernel did not finish.\n",
          out);
}

const char *option(const Options *options, Option which) {
    const Words *given = &options->given[which];
    return given->count ? given->items[given->count - 1] : NULL;
}

Assignments option_assignments(const Options *options) {
    return (Assignments){.items = options->given[OPTION_SET].items,
                         .count = options->given[OPTION_SET].count,
                         .nvcc_flags = option(options, OPTION_NVCC)};
}

bool option_number(const Options *options, Option which, int64_t low, int64_t high, int64_t *number,
                   Error *error) {
    const char *text = option(options, which);
    if (!text)
        return true;
    char *end = NULL;
    errno = 0;
    *number = strtoll(text, &end, 10);
    if (*text && !*end && !errno && *number >= low && *number <= high)
        return true;
    error_set(error, (Span){0}, "--%s takes a number from %" PRId64 " to %" PRId64 ", not '%s'",
              OPTION_ROWS[which].name, low, high, text);
    return false;
}

bool option_threads(const Options *options, int *threads, Error *error) {
    int64_t number = threads_processor_count();
    bool valid = option_number(options, OPTION_JOBS, 1, MAX_THREADS, &number, error);
    *threads = (int)number;
    return valid;
}

bool options_exclude(const Options *options, Bitmask exclusive, Error *error) {
    Bitmask given = 0;
    EACH_BIT (which, exclusive)
        given |= option(options, (Option)which) ? bit(which) : 0;
    if (count_bits(given) > 1)
        error_set(error, (Span){0}, "--%s and --%s do not go together",
                  OPTION_ROWS[lowest_bit(given)].name, OPTION_ROWS[highest_bit(given)].name);
    return count_bits(given) <= 1;
}

static void add_option(Options *options, int code) {
    int which = code - FIRST_CODE;
    for (int i = 0; i < OPTION_COUNT; i++)
        if (OPTION_ROWS[i].letter == code)
            which = i;
    const char *value = optarg ? optarg : "";
    *APPEND(&options->arena, options->given[which]) = value;
    if (which == OPTION_GPU)
        *APPEND(&options->arena, options->given[OPTION_SET]) =
            arena_format(&options->arena, "gpu.preset=%s", value);
}

static bool refuse_option(const char *word, int code, Error *error) {
    Span rest = span_literal(word);
    Nearest nearest = {.typed = span_cut(&rest, "=")};
    for (int i = 0; i < OPTION_COUNT; i++)
        nearest_offer(&nearest, phrase("--%s", OPTION_ROWS[i].name).text);
    if (code == ':')
        error_set(error, (Span){0}, "%s needs a value", word);
    else
        error_set(error, (Span){0}, "unknown option '%s'%s", word,
                  *nearest.best ? nearest_hint(&nearest).text : "; see 'warploom --help'");
    return false;
}

static bool read_words(Options *options, int argc, char **argv, Error *error) {
    struct option table[OPTION_COUNT + 1] = {{0}};
    Phrase letters = {"-:"};
    for (int i = 0; i < OPTION_COUNT; i++) {
        table[i] =
            (struct option){.name = OPTION_ROWS[i].name,
                            .has_arg = OPTION_ROWS[i].value ? required_argument : no_argument,
                            .val = FIRST_CODE + i};
        if (OPTION_ROWS[i].letter)
            phrase_add(&letters, "%c%s", OPTION_ROWS[i].letter, OPTION_ROWS[i].value ? ":" : "");
    }
    for (int code = 0, word = optind;
         (code = getopt_long(argc, argv, letters.text, table, NULL)) != -1; word = optind) {
        if (code == '?' || code == ':')
            return refuse_option(argv[word], code, error);
        if (code == OPERAND_CODE)
            *APPEND(&options->arena, options->operands) = optarg;
        else
            add_option(options, code);
        /* After `exec PROGRAM`, all words are the program's arguments. */
        if (options->operands.count == 2 && strcmp(options->operands.items[0], "exec") == 0)
            break;
    }
    while (optind < argc)
        *APPEND(&options->arena, options->operands) = argv[optind++];
    return true;
}

static bool choose_command(Options *options, Error *error) {
    if (options->operands.count == 0)
        return true;
    const char *word = options->operands.items[0];
    Nearest nearest = {.typed = span_literal(word)};
    for (int command = COMMAND_watch + 1; command < COMMAND_COUNT; command++) {
        nearest_offer(&nearest, COMMAND_ROWS[command].name);
        if (strcmp(word, COMMAND_ROWS[command].name) != 0)
            continue;
        options->command = (Command)command;
        options->operands.items++;
        options->operands.count--;
        return true;
    }
    if (!*nearest.best || nearest.distance > 1 || file_facts(word).exists)
        return true;
    error_set(error, (Span){0}, "unknown command '%s'%s", word, nearest_hint(&nearest).text);
    return false;
}

bool options_parse(Options *options, int argc, char **argv, Error *error) {
    if (!read_words(options, argc, argv, error))
        return false;
    if (option(options, OPTION_HELP) || option(options, OPTION_VERSION))
        return true;
    if (!choose_command(options, error))
        return false;
    if (option(options, OPTION_DEBUG)) {
        const char *flags = nvcc_flags_for_debugging(&options->arena, option(options, OPTION_NVCC));
        *APPEND(&options->arena, options->given[OPTION_NVCC]) = flags;
    }
    /* From the last, so that a misplaced --gpu is not reported as the --set that it adds. */
    for (int i = OPTION_COUNT - 1; i >= 0; i--) {
        if (!options->given[i].count || has_bit(OPTION_ROWS[i].commands, (int)options->command))
            continue;
        error_set(error, (Span){0}, "--%s is an option of: %s", OPTION_ROWS[i].name,
                  option_commands((Option)i).text);
        return false;
    }
    int count = options->operands.count;
    if (count >= COMMAND_ROWS[options->command].least &&
        count <= COMMAND_ROWS[options->command].most)
        return true;
    error_set(error, (Span){0}, "usage: %s", command_usage(options->command).text);
    return false;
}

bool option_limits(const Options *options, ProcessLimits *limits, Error *error) {
    return option_number(options, OPTION_TIME_LIMIT, 1, INT32_MAX, &limits->seconds, error) &&
           option_number(options, OPTION_MEMORY_LIMIT, 1, INT32_MAX, &limits->mebibytes, error);
}
