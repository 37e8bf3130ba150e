#include "report/findings.h"

#include "report/json.h"

static SourceLocation place_of(const Kernel *kernel, const Finding *finding, int which) {
    const Instruction *instruction = &kernel_ptx(kernel)->code.items[finding->pcs[which]];
    if (finding->dropped_line)
        return *finding->dropped_line;
    if (instruction->source_line < 0 && finding->caller)
        return *finding->caller;
    return instruction->source_line < 0 ? (SourceLocation){.file = instruction->text.source->name,
                                                           .line = instruction->line,
                                                           .text = instruction->text}
                                        : kernel->source_lines.items[instruction->source_line];
}

PlacedFinding finding_with_places(const Kernel *kernel, const Finding *finding) {
    PlacedFinding placed = {
        .kind = finding->kind, .message = finding->message, .count = finding->count};
    for (int i = 1; i >= 0; i--)
        if (finding->pcs[i] >= 0)
            placed.places[placed.place_count++] = place_of(kernel, finding, i);
    return placed;
}

static Phrase count_suffix(int64_t count) {
    return count > 1 ? phrase(" (%s times)", phrase_number(count).text) : (Phrase){""};
}

void placed_finding_print(FILE *out, const PlacedFinding *finding) {
    const SourceLocation *end = finding->places + finding->place_count;
    text_print(out, finding->place_count ? phrase("%s:%d", end[-1].file, end[-1].line).text
                                         : "warploom");
    fprintf(out, ": %s: ", HAZARD_NAMES[finding->kind]);
    text_print(out, finding->message);
    fprintf(out, "%s\n", count_suffix(finding->count).text);
    for (const SourceLocation *place = finding->places; place < end; place++) {
        if (place->text.length == 0)
            continue;
        text_print(out, phrase("%6d | %.*s", place->line, place->text.length, place->text.at).text);
        fputc('\n', out);
    }
}

void finding_print(FILE *out, const Kernel *kernel, const Finding *finding) {
    PlacedFinding placed = finding_with_places(kernel, finding);
    placed_finding_print(out, &placed);
}

json_t *placed_finding_json(const PlacedFinding *finding) {
    json_t *places = json_array();
    for (int i = 0; i < finding->place_count; i++)
        json_array_append_new(places,
                              json_pack("{s:o, s:i}", "file", json_of_text(finding->places[i].file),
                                        "line", finding->places[i].line));
    return json_pack("{s:s, s:o, s:o, s:I}", "kind", HAZARD_NAMES[finding->kind], "message",
                     json_of_text(finding->message), "places", places, "count",
                     (json_int_t)finding->count);
}

json_t *json_of_findings(const Kernel *kernel, const Findings *findings, bool notes) {
    json_t *all = json_array();
    EACH (const Finding, finding, findings->list) {
        PlacedFinding placed = finding_with_places(kernel, finding);
        if ((finding->kind == HAZARD_NOTE) == notes)
            json_array_append_new(all, placed_finding_json(&placed));
    }
    return all;
}
