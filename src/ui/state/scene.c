#include "ui/state/scene.h"

#include "timing/inspect.h"

Scene scene_of(Canvas *canvas, const ScreenState *state, const Replay *run, int64_t scale) {
    if (!run)
        return (Scene){.canvas = canvas, .state = state};
    const Launch *launch = run->launch;
    return (Scene){.canvas = canvas,
                   .state = state,
                   .run = run,
                   .sim = run->sim,
                   .gpu = launch->gpu,
                   .kernel = launch->kernel,
                   .sm = (int)MIN(state->sm, launch->gpu->sms - 1),
                   .slot = MIN(state->warp, sim_warp_slots(run->sim) - 1),
                   .now = sim_cycle(run->sim),
                   .last_cycle = screen_last_cycle(state),
                   .scale = scale,
                   .hides_totals = screen_hides_totals(state),
                   .shows_source = run->listing.lines.count && state->detail == DETAIL_SOURCE};
}

bool scene_uses_class(const Scene *scene, OpClass op_class) {
    return has_bit(scene->run->listing.classes, op_class);
}

int scene_row_of_warp(const Scene *scene, int slot) {
    if (sim_warp(scene->sim, scene->sm, slot).status.state == STATE_NONE)
        return -1;
    return scene->run->listing.row_of[replay_shown_pc(scene->run, scene->sm, slot)];
}

int scene_line_of_warp(const Scene *scene, int slot) {
    if (sim_warp(scene->sim, scene->sm, slot).status.state == STATE_NONE)
        return -1;
    return scene->run->listing.line_of[replay_shown_pc(scene->run, scene->sm, slot)];
}

Bitmask scene_warps_at(const Scene *scene, int (*place_of)(const Scene *scene, int slot),
                       int place) {
    Bitmask here = 0;
    for (int slot = 0; slot < sim_warp_slots(scene->sim); slot++)
        here |= place_of(scene, slot) == place ? bit(slot) : 0;
    return here;
}

bool scene_has_hazard(const Scene *scene, const int *place_of, int place) {
    const Findings *findings = scene->run->scenario->findings;
    for (int i = 0; findings && !scene->hides_totals && i < 2 * findings->list.count; i++) {
        const Finding *finding = &findings->list.items[i / 2];
        for (int pc = 0; finding->kind != HAZARD_NOTE && pc < scene->kernel->code.count; pc++)
            if (place_of[pc] == place && finding_is_at(scene->kernel, pc, finding, i % 2))
                return true;
    }
    return false;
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
