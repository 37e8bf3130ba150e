/* Prints the hazard checker's findings as a compiler prints its errors, or as JSON. */
#pragma once

#include "hazards/hazards.h"

#include <jansson.h>

/* A finding with its lines of source. */
typedef struct {
    HazardKind kind;
    const char *message;
    int64_t count;
    SourceLocation places[4]; /* the finding stands on the last */
    int place_count;
} PlacedFinding;

/* The earlier access comes first. */
PlacedFinding finding_with_places(const Kernel *kernel, const Finding *finding);
/* Both print "file:line: kind: message", and then the lines of source. */
void placed_finding_print(FILE *out, const PlacedFinding *finding);
void finding_print(FILE *out, const Kernel *kernel, const Finding *finding);
json_t *placed_finding_json(const PlacedFinding *finding);
/* A list of the notes if `notes` is set, and of the hazards otherwise. */
json_t *json_of_findings(const Kernel *kernel, const Findings *findings, bool notes);
