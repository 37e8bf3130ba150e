/* One variant of a document with any further settings: checked, and ready to run. */
#pragma once

#include "scenario/document.h"
#include "scenario/expect.h"
#include "scenario/gpu.h"
#include "scenario/params.h"

/* Texts of the form SECTION.KEY=VALUE. They form the last layer, in which a later one wins. */
typedef struct {
    const char *const *items;
    int count;
} Assignments;

typedef struct {
    Arena arena;
    const Document *document;
    const Variant *variant;
    const char *title, *about;
    Params params;
    Launch launch;
    Span code;
    Expectations expectations;
    Inputs inputs;
} Scenario;

/* Null on an error. The document must outlive the scenario. */
Scenario *scenario_build(const Document *document, int variant, Assignments assignments,
                         Error *error);
void scenario_free(Scenario *scenario);
/* Whether writing to `path` would destroy a file that the scenario reads. */
bool scenario_reads(const Scenario *scenario, const char *path);
bool same_file(const char *path, const char *other);

/* The machine that a document of machine sections describes, with its texts in the arena. */
bool machine_build(Arena *arena, const Document *document, Assignments assignments,
                   Machine *machine, Error *error);
