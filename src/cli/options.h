/* Parses the command line. The tables of commands and options here also generate the help, which
 * the completion reads. tests/cli/reference_test.c writes them into the man page and the manual. */
#pragma once

#include "host/isolation.h"
#include "scenario/scenario.h"

typedef enum { STATUS_OK, STATUS_FAILED, STATUS_BAD_INPUT, STATUS_UNFINISHED } ExitStatus;

/* X(name, operands, least and most operands, help). The first command runs when none is named. Each
 * has a function command_NAME, which may leave an error for main to print if it returns
 * STATUS_BAD_INPUT. */
#define COMMANDS(X)                                                                                \
    X(watch, "[SCENARIO... | app.cu [ARG...]]", 0, INT32_MAX,                                      \
      "open the visualizer; with no scenario, list the lessons")                                   \
    X(run, "SCENARIO", 1, 1, "run at full speed and print a report")                               \
    X(check, "PATH...", 1, INT32_MAX, "hold scenarios and variants to their expectations")         \
    X(grade, "TASK SUBMISSION...", 2, INT32_MAX, "mark each submission on every case of a task")   \
    X(sweep, "SCENARIO KEY=VALUES...", 2, INT32_MAX,                                               \
      "run every combination; VALUES is a,b,c or 1..32")                                           \
    X(frame, "SCENARIO", 1, 1, "print one screen of the visualizer")                               \
    X(record, "SCENARIO -o FILE", 1, 1, "write a lecture as a web page, an asciicast or SVG")      \
    X(exec, "app.cu|COMMAND [ARG...]", 1, INT32_MAX, "run a CUDA program with no GPU")             \
    X(list, "", 0, 0, "list the bundled lessons, GPUs and themes")                                 \
    X(gpu, "[GPU]", 0, 1, "print a GPU with every key resolved")                                   \
    X(show, "LESSON", 1, 1, "print a lesson's file, to copy and change")                           \
    X(new, "KERNEL.cu|KERNEL.ptx", 1, 1, "print a scenario for one kernel")

typedef enum {
#define X(name, operands, least, most, help) COMMAND_##name,
    COMMANDS(X)
#undef X
        COMMAND_COUNT
} Command;

#define FOR(command) (1 << COMMAND_##command)
enum {
    FOR_ALL = (1 << COMMAND_COUNT) - 1,
    FOR_SCREENS = FOR(watch) | FOR(frame) | FOR(record),
    FOR_SCENARIOS = FOR_SCREENS | FOR(run) | FOR(check) | FOR(grade) | FOR(sweep),
    FOR_KERNELS = FOR_SCENARIOS | FOR(exec) | FOR(new),
};

/* X(ID, name, letter, value, commands, help) */
#define OPTIONS(X)                                                                                 \
    X(SET, "set", 0, "SECTION.KEY=VALUE", FOR_KERNELS | FOR(gpu), "change a key; may be repeated") \
    X(VARIANT, "variant", 0, "NAME", FOR_SCENARIOS, "use a variant of the scenario")               \
    X(GPU, "gpu", 0, "NAME", FOR_KERNELS | FOR(gpu), "short for --set gpu.preset=NAME")            \
    X(JSON, "json", 0, NULL, FOR(run) | FOR(sweep) | FOR(check) | FOR(grade), "print JSON")        \
    X(DUMP, "dump", 0, "ARRAY", FOR(run), "print an array's final values")                         \
    X(TRACE, "trace", 0, "FILE", FOR(run) | FOR(exec),                                             \
      "write a trace to a .json file, or for run also a .csv")                                     \
    X(VALUES_ONLY, "values-only", 0, NULL, FOR(run) | FOR(check) | FOR(exec),                      \
      "compute results, with no clock")                                                            \
    X(ESTIMATE, "estimate", 0, NULL, FOR(run), "time a part of a long run, and project the rest")  \
    X(HAZARDS, "hazards", 0, NULL, FOR(run) | FOR(check),                                          \
      "look for races and other hazards (the default)")                                            \
    X(NO_HAZARDS, "no-hazards", 0, NULL, FOR(run) | FOR(check) | FOR(exec) | FOR(grade),           \
      "do not look for hazards")                                                                   \
    X(EXACT, "exact", 0, NULL, FOR(exec), "time every launch to its end")                          \
    X(REPORT, "report", 0, "FILE", FOR(exec), "write every launch's figures as JSON")              \
    X(BASELINE, "baseline", 0, "FILE", FOR(exec),                                                  \
      "compare each kernel's time with an earlier --report")                                       \
    X(MAX_SLOWDOWN, "max-slowdown", 0, "5%", FOR(exec),                                            \
      "fail if a kernel got slower than --baseline by more")                                       \
    X(SAVE, "save", 0, "DIR", FOR(exec), "write the launches as scenarios")                        \
    X(NVCC, "nvcc", 0, "'FLAGS'", FOR_KERNELS, "more flags for compiling a .cu file")              \
    X(DEBUG, "debug", 0, NULL, FOR_SCREENS | FOR(run) | FOR(check) | FOR(exec) | FOR(new),         \
      "compile with -G, to see the variables")                                                     \
    X(JUNIT, "junit", 0, "FILE", FOR(check) | FOR(grade), "write the results as JUnit XML")        \
    X(GRADESCOPE, "gradescope", 0, "FILE", FOR(grade), "write Gradescope's results.json")          \
    X(TIME_LIMIT, "time-limit", 0, "SECONDS", FOR(check) | FOR(grade),                             \
      "the time that a file or a graded case may take")                                            \
    X(MEMORY_LIMIT, "memory-limit", 0, "MIB", FOR(check) | FOR(grade),                             \
      "the memory that a file or a graded case may take")                                          \
    X(JOBS, "jobs", 'j', "N", FOR(run) | FOR(check) | FOR(grade) | FOR(sweep) | FOR(exec),         \
      "use N cores, not all")                                                                      \
    X(CSV, "csv", 0, NULL, FOR(sweep) | FOR(grade), "print CSV")                                   \
    X(METRIC, "metric", 0, "NAME", FOR(sweep), "show and plot this metric; may be repeated")       \
    X(CYCLE, "cycle", 0, "N", FOR_SCREENS, "the cycle, or 'end'")                                  \
    X(VIEW, "view", 0, "NAME", FOR_SCREENS,                                                        \
      "profile, sm, timeline, code, memory, gpu, stats, data, lanes or program")                   \
    X(STEP, "step", 0, "NAME", FOR_SCREENS, "a step of the lecture")                               \
    X(WARP, "warp", 0, "N", FOR_SCREENS, "the selected warp")                                      \
    X(SM, "sm", 0, "N", FOR_SCREENS, "the selected SM")                                            \
    X(BLOCK, "block", 0, "X,Y,Z", FOR_SCREENS, "the selected block, at its start")                 \
    X(THREAD, "thread", 0, "X,Y,Z", FOR_SCREENS, "the selected thread of that block")              \
    X(BREAK, "break", 0, "'LINE if CONDITION'", FOR(watch) | FOR(frame),                           \
      "the first thread that comes to the line so")                                                \
    X(ZOOM, "zoom", 0, "N", FOR_SCREENS, "cycles in a cell of the timeline, or 'fit'")             \
    X(ARRAY, "array", 0, "NAME", FOR_SCREENS, "the array in the data view")                        \
    X(COLUMNS, "columns", 0, "N", FOR_SCREENS, "the elements in a row of the data view")           \
    X(ELEMENT, "element", 0, "INDEX", FOR_SCREENS,                                                 \
      "its selected element, as in 1189 or 'C[37][5]'")                                            \
    X(LAST_WRITE, "last-write", 0, NULL, FOR_SCREENS, "go on to that element's last write")        \
    X(LINE, "line", 0, "N", FOR_SCREENS, "the line whose access the memory view shows")            \
    X(INSTRUCTIONS, "instructions", 0, NULL, FOR_SCREENS,                                          \
      "show the instructions under the CUDA lines")                                                \
    X(COMPARE, "compare", 0, "VARIANT", FOR_SCREENS, "a second run to show")                       \
    X(THEME, "theme", 0, "NAME", FOR_SCREENS, "a bundled theme, or a file")                        \
    X(ASCII, "ascii", 0, NULL, FOR_SCREENS | FOR(run) | FOR(sweep), "draw with ASCII only")        \
    X(SIZE, "size", 0, "80x24", FOR(frame) | FOR(record), "columns and rows")                      \
    X(COLOR, "color", 0, NULL, FOR(frame), "print colours")                                        \
    X(SVG, "svg", 0, NULL, FOR(frame) | FOR(sweep), "print SVG, for slides")                       \
    X(OUTPUT, "output", 'o', "FILE", FOR(record), "the .html, .cast or .svg file to write")        \
    X(CYCLES, "cycles", 0, "FIRST..LAST", FOR(record), "these cycles, not the lecture's steps")    \
    X(INDEX, "index", 0, "URL", FOR(record), "link the page to a list of lessons")                 \
    X(NEXT, "next", 0, "URL", FOR(record), "link the page to the next lesson")                     \
    X(ENTRY, "entry", 0, "NAME", FOR(new), "the kernel, if the module has several")                \
    X(HELP, "help", 'h', NULL, FOR_ALL, "print the commands and options")                          \
    X(VERSION, "version", 0, NULL, FOR_ALL, "print the version")

typedef enum {
#define X(id, name, letter, value, commands, help) OPTION_##id,
    OPTIONS(X)
#undef X
        OPTION_COUNT
} Option;

typedef LIST(const char *) Words;

typedef struct {
    Arena arena;
    Command command;
    Words operands;
    Words given[OPTION_COUNT]; /* the values of each option; --gpu also adds a --set */
    bool unicode;
} Options;

bool options_parse(Options *options, int argc, char **argv, Error *error);
void options_print_help(FILE *out);
/* As in "warploom run SCENARIO". */
Phrase command_usage(Command command);
/* As in "-j, --jobs N". */
Phrase option_usage(Option which);
/* The commands that take the option, as in "run, check", or nothing if all do. */
Phrase option_commands(Option which);
/* The last value given, "" for an option that takes none, or null. */
const char *option(const Options *options, Option which);
Assignments option_assignments(const Options *options);
/* Leaves `number` alone if the option was not given. False on an error. */
bool option_number(const Options *options, Option which, int64_t low, int64_t high, int64_t *number,
                   Error *error);
/* Leaves a limit alone if its option was not given. */
bool option_limits(const Options *options, ProcessLimits *limits, Error *error);
bool option_threads(const Options *options, int *threads, Error *error);
/* False, with an error, if more than one option of the set is given. */
bool options_exclude(const Options *options, Bitmask exclusive, Error *error);
