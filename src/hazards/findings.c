#include "hazards/findings.h"

#include "hazards/cures.h"
#include "simt/address_names.h"
#include "simt/inspect/variable_table.h"
#include "simt/thread_names.h"

#include <stdarg.h>

const Findings NO_FINDINGS = {.is_whole = true};

const char *const HAZARD_NAMES[HAZARD_KINDS + 1] = {
#define X(id, name) #name,
    HAZARDS(X)
#undef X
        "note"};

enum { MOST_FINDINGS_OF_A_KIND = 100 };

int findings_line_key(const Checker *checker, int pc) {
    const Instruction *instruction = &checker->kernel->code.items[pc];
    return instruction->source_line >= 0 ? -1 - instruction->source_line
           : instruction->in_library     ? LIBRARY_LINE
                                         : instruction->line;
}

PendingFinding *findings_count(Checker *checker, HazardKind kind, int pc, int other_pc) {
    int line = findings_line_key(checker, pc),
        other = other_pc < 0 ? line : findings_line_key(checker, other_pc);
    int key[] = {(int)kind, MIN(line, other), MAX(line, other)};
    bool has_room = checker->found_counts[kind] < MOST_FINDINGS_OF_A_KIND;
    int64_t index = names_intern(&checker->reported, checker->arena, key, sizeof key,
                                 has_room ? checker->pending_findings.count : -1);
    if (index < 0)
        return &checker->unlisted;
    if (index < checker->pending_findings.count) {
        checker->pending_findings.items[index].finding.count++;
        return &checker->pending_findings.items[index];
    }
    checker->found_counts[kind]++;
    PendingFinding *pending_finding = APPEND(checker->arena, checker->pending_findings);
    pending_finding->finding = (Finding){.kind = kind,
                                         .message = "",
                                         .pcs = {pc, line == other ? -1 : other_pc},
                                         .count = 1,
                                         .block = checker->warp ? checker->warp->block->index : 0,
                                         .warp = checker->warp ? checker->warp->index : 0};
    return pending_finding;
}

Finding *findings_add(Checker *checker, HazardKind kind, int pc, int other_pc) {
    Finding *finding = &findings_count(checker, kind, pc, other_pc)->finding;
    return finding->count == 1 ? finding : NULL;
}

Finding *findings_add_lanes(Checker *checker, HazardKind kind, int pc, Bitmask lanes) {
    Finding *finding = &findings_count(checker, kind, pc, -1)->finding;
    bool is_new = finding->count == 1;
    if (finding != &checker->unlisted.finding)
        finding->count += count_bits(lanes) - 1;
    return is_new ? finding : NULL;
}

/* Two threads that both turn 0 into 1 store the same value, but that is no comfort if the store
 * also races. */
static bool is_outweighed(const Checker *checker, const Finding *note) {
    int line = findings_line_key(checker, note->pcs[0]);
    EACH (const PendingFinding, other, checker->pending_findings)
        if (other->finding.kind == HAZARD_RACE && note->pcs[1] < 0 &&
            (line == findings_line_key(checker, other->race.earlier.pc) ||
             line == findings_line_key(checker, other->race.later.pc)))
            return true;
    return false;
}

static bool still_stands(const Checker *checker, const PendingFinding *pending_finding) {
    return pending_finding->finding.kind == HAZARD_NOTE
               ? !is_outweighed(checker, &pending_finding->finding)
               : !pending_finding->extent || pending_finding->extent->is_confirmed;
}

static void conclude_some(Checker *checker, Findings *findings, bool are_uninitialized) {
    EACH (PendingFinding, pending_finding, checker->pending_findings) {
        HazardKind kind = pending_finding->finding.kind;
        if ((kind == HAZARD_UNINITIALIZED) != are_uninitialized ||
            !still_stands(checker, pending_finding))
            continue;
        if (pending_finding->race.distance)
            cures_describe_race(checker, pending_finding);
        if (pending_finding->skip.has_happened)
            cures_describe_skipped_barrier(checker, pending_finding);
        if (kind == HAZARD_UNINITIALIZED)
            cures_complete_uninitialized(checker, &pending_finding->finding);
        *APPEND(checker->results, findings->list) = pending_finding->finding;
        if (kind != HAZARD_NOTE) {
            findings->counts[kind]++;
            findings->total++;
        }
    }
}

/* A read of what nothing has written often follows from another hazard, so those come first. */
void findings_conclude(Checker *checker, Findings *findings) {
    conclude_some(checker, findings, false);
    conclude_some(checker, findings, true);
}

void findings_describe(Checker *checker, Finding *finding, const char *format, ...) {
    char text[2 * sizeof(Phrase)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    finding->message = arena_string(checker->results, text, strlen(text));
}

Phrase findings_line_text(const Checker *checker, int pc) {
    const Kernel *kernel = checker->kernel;
    int source_line = kernel->code.items[pc].source_line, first = kernel->code.items[0].source_line;
    if (source_line < 0 && kernel->code.items[pc].in_library)
        return phrase("a line of the library");
    if (source_line < 0)
        return phrase("line %d", kernel->code.items[pc].line);
    const SourceLocation *place = &kernel->source_lines.items[source_line];
    return first >= 0 && place->file != kernel->source_lines.items[first].file
               ? phrase("%s:%d", place->file, place->line)
               : phrase("line %d", place->line);
}

Phrase findings_thread_with(const Checker *checker, ThreadId thread, const char *variables) {
    const Launch *launch = checker->launch;
    Phrase text =
        thread_full_name(launch, (int64_t)(thread >> SCOPE_BLOCK),
                         thread_in_lane(launch, thread_warp(thread), thread_lane(thread)));
    if (variables && *variables)
        phrase_add(&text, " (%s)", variables);
    return text;
}

Phrase findings_thread_text(const Checker *checker, ThreadId thread) {
    const Warp *warp = checker->warp;
    int lane = thread_lane(thread);
    bool is_in_step =
        warp && thread == checker_thread(checker, lane) && has_bit(warp->top.lanes, lane);
    return findings_thread_with(checker, thread,
                                is_in_step ? variable_summary(warp, lane, checker->pc).text : NULL);
}

Phrase findings_element_text(const Checker *checker, int pc, StateSpace space, uint64_t address) {
    ArrayElement element =
        array_element_declared(checker->launch, checker->memory, space, (int64_t)address,
                               checker->kernel->code.items[pc].modifiers.type);
    return element.index >= 0 && element.index < element.length
               ? array_element_text(&element, element.offset, 0)
           : space == SPACE_GLOBAL ? phrase("address 0x%llx", (unsigned long long)address)
                                   : phrase("byte %llu of %s memory", (unsigned long long)address,
                                            space == SPACE_SHARED ? "shared" : "local");
}
