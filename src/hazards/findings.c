#include "hazards/checker.h"
#include "simt/variables.h"

#include <stdarg.h>

const char *const HAZARD_NAMES[HAZARD_KINDS + 1] = {
#define X(id, name) #name,
    HAZARDS(X)
#undef X
        "note"};

enum { MOST_FINDINGS_OF_A_KIND = 100 };

int line_key(const Checker *checker, int pc) {
    const Instruction *instruction = &checker->kernel->code.items[pc];
    return instruction->origin >= 0  ? -1 - instruction->origin
           : instruction->in_library ? LIBRARY_LINE
                                     : instruction->line;
}

Suspicion *findings_suspect(Checker *checker, HazardKind kind, int pc, int other_pc) {
    int line = line_key(checker, pc), other = other_pc < 0 ? line : line_key(checker, other_pc);
    int key[] = {(int)kind, MIN(line, other), MAX(line, other)};
    Span name = {.at = (const char *)key, .length = sizeof key};
    const Name *known = names_find(&checker->reported, name);
    if (known) {
        checker->suspicions.items[known->value].finding.count++;
        return &checker->suspicions.items[known->value];
    }
    if (checker->suspected[kind]++ >= MOST_FINDINGS_OF_A_KIND)
        return &checker->unlisted;
    name.at = arena_string(checker->arena, name.at, name.length);
    names_set(&checker->reported, checker->arena, name, checker->suspicions.count);
    Suspicion *suspicion = APPEND(checker->arena, checker->suspicions);
    suspicion->finding = (Finding){.kind = kind,
                                   .message = "",
                                   .pcs = {pc, line == other ? -1 : other_pc},
                                   .count = 1,
                                   .block = checker->warp->block->index,
                                   .warp = checker->warp->index};
    return suspicion;
}

Finding *add_finding(Checker *checker, HazardKind kind, int pc, int other_pc) {
    Finding *finding = &findings_suspect(checker, kind, pc, other_pc)->finding;
    return finding->count == 1 ? finding : NULL;
}

/* Two threads that both turn 0 into 1 store the same value, but that is no comfort if the store
 * also races. */
static bool is_outweighed(const Checker *checker, const Finding *note) {
    int line = line_key(checker, note->pcs[0]);
    EACH (const Suspicion, other, checker->suspicions)
        if (other->finding.kind == HAZARD_RACE && note->pcs[1] < 0 &&
            (line == line_key(checker, other->race.earlier.pc) ||
             line == line_key(checker, other->race.later.pc)))
            return true;
    return false;
}

static bool stands(const Checker *checker, const Suspicion *suspicion) {
    return suspicion->finding.kind == HAZARD_NOTE
               ? !is_outweighed(checker, &suspicion->finding)
               : !suspicion->extent || suspicion->extent->is_confirmed;
}

void findings_conclude(Checker *checker, Findings *findings) {
    EACH (Suspicion, suspicion, checker->suspicions) {
        HazardKind kind = suspicion->finding.kind;
        if (!stands(checker, suspicion))
            continue;
        if (suspicion->race.reach)
            cures_describe_race(checker, suspicion);
        if (kind == HAZARD_UNINITIALIZED)
            cures_complete_uninitialized(checker, &suspicion->finding);
        *APPEND(checker->results, findings->list) = suspicion->finding;
        if (kind != HAZARD_NOTE) {
            findings->counts[kind]++;
            findings->total++;
        }
    }
}

void describe(Checker *checker, Finding *finding, const char *format, ...) {
    char text[2 * sizeof(Phrase)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    finding->message = arena_string(checker->results, text, strlen(text));
}

Phrase line_words(const Checker *checker, int pc) {
    const Kernel *kernel = checker->kernel;
    int origin = kernel->code.items[pc].origin, first = kernel->code.items[0].origin;
    if (origin < 0 && kernel->code.items[pc].in_library)
        return phrase("a line of the library");
    if (origin < 0)
        return phrase("line %d", kernel->code.items[pc].line);
    const Origin *place = &kernel->origins.items[origin];
    return first >= 0 && place->file != kernel->origins.items[first].file
               ? phrase("%s:%d", place->file, place->line)
               : phrase("line %d", place->line);
}

static Phrase index_words(int64_t index, const int64_t size[3]) {
    long x = (long)(index % size[0]), y = (long)(index / size[0] % size[1]),
         z = (long)(index / size[0] / size[1]);
    return size[2] > 1   ? phrase("(%ld, %ld, %ld)", x, y, z)
           : size[1] > 1 ? phrase("(%ld, %ld)", x, y)
                         : phrase("%ld", x);
}

Phrase thread_words(const Checker *checker, Thread thread) {
    const Launch *launch = checker->launch;
    int64_t warp = (int64_t)((thread & first_bits(SCOPE_BLOCK)) >> SCOPE_WARP),
            lane = (int64_t)(thread & first_bits(SCOPE_WARP));
    return phrase("thread %s of block %s",
                  index_words(warp * launch->machine->warp_size + lane, launch->threads).text,
                  index_words((int64_t)(thread >> SCOPE_BLOCK), launch->blocks).text);
}

Phrase element_words(const Checker *checker, int pc, Space space, uint64_t address) {
    Element element = nearest_element(checker->launch, checker->memory, space, (int64_t)address,
                                      checker->kernel->code.items[pc].form.type);
    return element.index >= 0 && element.index < element.length
               ? phrase("%s[%ld]", element.name.text, (long)element.index)
           : space == SPACE_GLOBAL ? phrase("address 0x%lx", (unsigned long)address)
                                   : phrase("byte %lu of %s memory", (unsigned long)address,
                                            space == SPACE_SHARED ? "shared" : "local");
}
