/* One variant of a document with any further settings: checked, and ready to run. */
#pragma once

#include "launch/launcher.h"
#include "scenario/arguments.h"
#include "scenario/document.h"
#include "scenario/expect.h"
#include "scenario/gpu_sections.h"
#include "scenario/params.h"

/* These are known by their addresses: a kernel that does nothing, and [kernel] model. */
extern const char SUBMIT_EMPTY_KERNEL[], SUBMIT_MODEL[];

typedef struct Scenario {
    Arena arena;
    const Document *document;
    const Variant *variant;
    const char *title, *about;
    double points;
    struct Scenario *model;       /* the same with [kernel] model as its kernel, or null */
    const Results *model_results; /* once it has started */
    Params params;
    GpuConfig gpu;
    Arrays arrays;
    const uint8_t **array_bytes; /* of each array, once the scenario has started */
    const Argument *arguments;
    Launch launch; /* which gets its data when the scenario starts */
    Span code;
    Expectations expectations;
    InputFiles inputs;
    LoweredCode lowered;
    Device *device;
    Sim *sim;
    LineCounts *lines;
    const Findings *findings; /* once it has been checked */
} Scenario;

/* Null on an error. The document must outlive the scenario. */
Scenario *scenario_build(const Document *document, int variant, Assignments assignments,
                         Error *error);
/* Once. The run belongs to the scenario; null if an array cannot be filled, or it is too large. */
Sim *scenario_start(Scenario *scenario, Error *error);
/* Looks for hazards in so many instructions at most. The run has started, and stands before cycle
 * 0. */
bool scenario_check(Scenario *scenario, int64_t instructions, ProgressHook progress, Error *error);
/* In place of starting it: runs it to its end as the request says, which needs no launch. */
bool scenario_run(Scenario *scenario, LaunchRequest request, Results *results, Error *error);
/* As the run stands. They are good until the next call. */
Results scenario_results(const Scenario *scenario);
/* Null if there is none. */
const Array *scenario_array(const Scenario *scenario, Span name);
void scenario_free(Scenario *scenario);
/* Whether writing to `path` would destroy a file that the scenario reads. */
bool scenario_reads(const Scenario *scenario, const char *path);
