/* A scenario is one launch that a file describes: a GPU, arrays, a kernel and expectations. Its
 * settings come in three layers, of which a later one wins: the file, one of its variants, and the
 * command line. */
#pragma once

#include "launch/launcher.h"
#include "scenario/arguments.h"
#include "scenario/document.h"
#include "scenario/expect.h"
#include "scenario/gpu_sections.h"
#include "scenario/params.h"

/* Values for Assignments.submission, which are compared by address: a kernel that does nothing, and
 * the model solution that [kernel] model names. */
extern const char SUBMIT_EMPTY_KERNEL[], SUBMIT_MODEL[];

typedef struct Scenario {
    Arena arena;
    const Document *document;
    const Variant *variant;
    const char *title, *about;
    double points;
    const Source *trace;          /* of the program that the launch is part of, or null */
    struct Scenario *model;       /* this scenario with the model solution as its kernel, or null */
    const Results *model_results; /* set when the scenario starts */
    Params params;
    GpuConfig gpu;
    Arrays arrays;
    const uint8_t **array_bytes; /* of each array, once the scenario has started */
    const Argument *arguments;
    Launch launch; /* gets its addresses and parameters when the scenario starts */
    /* A saved launch has these from its program. */
    Cycle start_cycle;        /* on the device's clock */
    const DataFile *l2_lines; /* or null */
    Cycle estimated_cycles;   /* or 0 */
    const char *profile_path; /* of a file for report/saved_profile.h, or null */
    Span code;
    Expectations expectations;
    InputFiles inputs;
    bool is_compiled; /* the kernel comes from a .cu file */
    LoweredCode lowered;
    Device *device;
    Sim *sim;
    LineCounts *lines;
    const Findings *findings; /* set by scenario_check */
} Scenario;

/* Null on an error. The document must outlive the scenario. */
Scenario *scenario_build(const Document *document, int variant, Assignments assignments,
                         Error *error);
/* Fills the arrays and sets up a timed run, which the scenario owns. Call it only once. Null if an
 * array cannot be filled, or the launch is too large. */
Sim *scenario_start(Scenario *scenario, Error *error);
/* Looks for hazards in the first `instructions` warp instructions. The scenario must have started,
 * and its run must stand before cycle 0. */
bool scenario_check(Scenario *scenario, int64_t instructions, ProgressHook progress, Error *error);
/* Use this instead of scenario_start, to run the launch to its end as the request says. The
 * request's device, code and launch are filled in here. */
bool scenario_run(Scenario *scenario, LaunchRequest request, Results *results, Error *error);
/* Gives advice to the `results` of the started run, which has ended. `before` is a snapshot of its
 * memory from before cycle 0. */
bool scenario_advise(Scenario *scenario, const MemorySnapshot *before, int threads,
                     Results *results, Error *error);
/* The results of the started run as it stands. They are good until the next call. */
Results scenario_results(const Scenario *scenario);
/* Null if no array has this name. */
const Array *scenario_array(const Scenario *scenario, Span name);
void scenario_free(Scenario *scenario);
/* Whether writing to `path` would destroy a file that the scenario reads. */
bool scenario_reads(const Scenario *scenario, const char *path);
