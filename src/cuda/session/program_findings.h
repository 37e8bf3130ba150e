/* The findings and notes that belong to no single launch, such as a race between two streams. The
 * runtime appends each to a file of the session, and `exec` reads the file when the program has
 * ended, since only then are the host's lines looked up. */
#pragma once

#include "cuda/session/call_sites.h"
#include "report/findings.h"

/* One side of a finding: a call, and perhaps a line of the kernel that it launched. */
typedef struct {
    CallSite site;
    const SourceLocation *kernel_line;
} FindingSide;

typedef struct {
    HazardKind kind;
    Phrase message;
    FindingSide sides[2]; /* the earlier first; the second may be empty */
} ProgramFinding;

/* One finding for each mistake and set of lines, in the order of their first instances. */
typedef struct {
    LIST(PlacedFinding) list;
    int hazards; /* those that are no notes */
} ProgramFindings;

/* False if the disk is full. */
bool program_findings_append(const Session *session, const ProgramFinding *finding);
/* `lines` are those of call_sites_read. If they are null, this reads them if it needs them. */
ProgramFindings program_findings_read(Arena *arena, const Session *session,
                                      const SourceLocation *lines);
void program_findings_print(FILE *out, const ProgramFindings *findings);
/* A list of the notes if `notes` is set, and of the hazards otherwise. */
json_t *program_findings_json(const ProgramFindings *findings, bool notes);
