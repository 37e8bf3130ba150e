#include "ui/state/scene.h"

#include "timing/inspect.h"

Scene scene_of(Canvas *canvas, const ScreenState *state, const Replay *run, int64_t scale) {
    if (!run)
        return (Scene){.canvas = canvas, .state = state};
    const Launch *launch = run->launch;
    const LectureStep *step = state->step < 0 ? NULL : &state->document->steps.items[state->step],
                      *speaking = screen_speaking_step(state);
    int sm = (int)MIN(state->sm, launch->gpu->sms - 1);
    Scene scene = {.canvas = canvas,
                   .state = state,
                   .run = run,
                   .sim = run->sim,
                   .gpu = launch->gpu,
                   .kernel = launch->kernel,
                   .sm = sm,
                   .slot = MIN(state->warp, sim_warp_slots(run->sim) - 1),
                   .lane = (int)MIN(state->lane, launch->gpu->warp_size - 1),
                   .warps = replay_warp_rows(run, sm),
                   .now = sim_cycle(run->sim),
                   .last_cycle = screen_last_cycle(state),
                   .scale = scale,
                   .hides_totals = screen_hides_totals(state),
                   .shows_source = run->listing.lines.count && state->detail == DETAIL_SOURCE,
                   .shows_panels = !state->compared &&
                                   !(step && step->hides_panels && step->view == state->view),
                   .lit_lines = speaking ? speaking->lit_lines : (NumberRanges){0},
                   .lit_warps = speaking ? speaking->lit_warps : (NumberRanges){0}};
    for (int slot = 0; slot < MAX_WARPS; slot++) {
        bool runs = slot < scene.warps && sim_warp(run->sim, sm, slot).status.state != STATE_NONE;
        scene.pcs[slot] = runs ? replay_shown_pc(run, sm, slot) : -1;
    }
    return scene;
}

bool scene_uses_class(const Scene *scene, OpClass op_class) {
    return has_bit(scene->run->listing.classes, op_class);
}

Bitmask scene_warps_in(const Scene *scene, WarpState state) {
    Bitmask slots = 0;
    for (int slot = 0; slot < scene->warps; slot++)
        slots |= sim_warp(scene->sim, scene->sm, slot).status.state == state ? bit(slot) : 0;
    return slots;
}

Phrase scene_code_text(const Scene *scene, int pc) {
    const Listing *listing = &scene->run->listing;
    Phrase instruction = instruction_text(&scene->kernel->code.items[pc], 0);
    if (listing->lines.count == 0)
        return instruction;
    const SourceLine *line = &listing->lines.items[listing->line_of[pc]];
    return scene->shows_source ? phrase("%d: %.*s", line->number, line->text.length, line->text.at)
                               : phrase("%d: %s", line->number, instruction.text);
}

int scene_first_lane(const Scene *scene, int count) {
    return MIN(scene->lane / count * count, (int)scene->gpu->warp_size - count);
}

Bitmask scene_active_lanes(const Scene *scene) {
    const WarpNotes *notes = journal_warp(&scene->run->journal, scene->sm, scene->slot);
    WarpInfo warp = sim_warp(scene->sim, scene->sm, scene->slot);
    SimtEntryInfo stack[MAX_SIMT_ENTRY_INFOS];
    if (warp.status.state == STATE_ISSUING)
        return journal_dispatched(&scene->run->journal, scene->sm, notes->scheduler, 0)
            ->issue.lanes;
    bool is_at_branch =
        warp.status.state <= STATE_BRANCH && notes && notes->branch_pc == warp.last_pc;
    return is_at_branch && sim_simt_stack(scene->sim, scene->sm, scene->slot, stack) > 1
               ? notes->branch_lanes
               : warp.lanes;
}
