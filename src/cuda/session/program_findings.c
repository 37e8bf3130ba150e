#include "cuda/session/program_findings.h"

#include "host/allocation.h"
#include "toolkit/elf.h"

#include <ctype.h>
#include <stdlib.h>

/* In the file, a finding is a row of texts, each with a NUL after it: its kind and its message, and
 * for each side the site and the kernel's line, file and text. */
bool program_findings_append(const Session *session, const ProgramFinding *finding) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        allocation_fail();
    fprintf(out, "%d%c%s%c", finding->kind, 0, finding->message.text, 0);
    for (const FindingSide *side = finding->sides; side < finding->sides + 2; side++) {
        SourceLocation line = side->kernel_line ? *side->kernel_line : (SourceLocation){.file = ""};
        fprintf(out, "%d%c%d%c%s%c%.*s%c", side->site, 0, line.line, 0, line.file, 0,
                line.text.length, line.text.length ? line.text.at : "", 0);
    }
    bool is_written = fclose(out) == 0 && session_append(session, "findings", text, size);
    free(text);
    return is_written;
}

static int take_number(Bytes *rest, int most) {
    long number = strtol(bytes_take_string(rest).at, NULL, 10);
    return (int)CLAMP(number, 0, most);
}

static void add_place(PlacedFinding *finding, SourceLocation place) {
    for (const SourceLocation *at = finding->places; at < finding->places + finding->place_count;
         at++)
        if (at->line == place.line && strcmp(at->file, place.file) == 0)
            return;
    if (place.line)
        finding->places[finding->place_count++] = place;
}

static PlacedFinding take_finding(Bytes *rest, const SourceLocation *lines) {
    PlacedFinding finding = {.kind = (HazardKind)take_number(rest, HAZARD_NOTE), .count = 1};
    finding.message = bytes_take_string(rest).at;
    for (int side = 0; side < 2; side++) {
        CallSite site = take_number(rest, MAX_CALL_SITES);
        SourceLocation kernel_line = {.line = take_number(rest, INT_MAX)};
        kernel_line.file = bytes_take_string(rest).at;
        kernel_line.text = bytes_take_string(rest);
        add_place(&finding, kernel_line);
        add_place(&finding, lines[site]);
    }
    return finding;
}

/* Numbers are left out, since the same mistake may come at any byte and in any stream. */
static uint64_t hash_words(const char *message) {
    uint64_t hash = 0;
    for (; *message; message++)
        hash = isalpha((unsigned char)*message) ? hash_mix(hash, *message) : hash;
    return hash;
}

/* The same for two hazards of one kind with the same lines in any order. Notes are all of one kind,
 * and a binary may have no lines, so then only the words tell findings apart. */
static uint64_t identity_of(const PlacedFinding *finding) {
    bool needs_words = finding->kind == HAZARD_NOTE || !finding->place_count;
    uint64_t sum = needs_words ? hash_words(finding->message) : finding->kind;
    for (const SourceLocation *at = finding->places; at < finding->places + finding->place_count;
         at++)
        sum += bytes_hash(at->line, at->file, strlen(at->file));
    return sum;
}

ProgramFindings program_findings_read(Arena *arena, const Session *session,
                                      const SourceLocation *lines) {
    ProgramFindings findings = {0};
    Names known = {0};
    for (Bytes rest = session_read(arena, session, "findings"); rest.size;) {
        lines = lines ? lines : call_sites_read(arena, session);
        PlacedFinding finding = take_finding(&rest, lines);
        uint64_t identity = identity_of(&finding);
        int64_t index =
            names_intern(&known, arena, &identity, sizeof identity, findings.list.count);
        if (findings.list.count && index < findings.list.count) {
            findings.list.items[index].count++;
            continue;
        }
        *APPEND(arena, findings.list) = finding;
        findings.hazards += finding.kind != HAZARD_NOTE;
    }
    return findings;
}

void program_findings_print(FILE *out, const ProgramFindings *findings) {
    EACH (const PlacedFinding, finding, findings->list)
        placed_finding_print(out, finding);
}

json_t *program_findings_json(const ProgramFindings *findings, bool notes) {
    json_t *all = json_array();
    EACH (const PlacedFinding, finding, findings->list)
        if ((finding->kind == HAZARD_NOTE) == notes)
            json_array_append_new(all, placed_finding_json(finding));
    return all;
}
