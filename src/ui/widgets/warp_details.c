#include "ui/widgets/warp_details.h"

#include "isa/liveness.h"
#include "simt/thread_names.h"
#include "timing/inspect.h"
#include "ui/widgets/lane_row.h"

enum { NAME_WIDTH = 8, MOST_ENTRIES_TRACED = 8 };

static void draw_stack(const Scene *scene, Rect *area, const SimtEntryInfo *stack, int count) {
    Pen pen = pen_next(scene->canvas, area);
    pen_print(&pen, ROLE_MUTED, "%-*s", NAME_WIDTH, "stack");
    for (int i = 0; i < count; i++) {
        int end = scene->kernel->code.count, lanes = count_bits(stack[i].lanes | stack[i].awaited);
        const Instruction *at = stack[i].pc < end ? &scene->kernel->code.items[stack[i].pc] : NULL;
        Phrase place = !at                ? phrase("the end")
                       : at->label.length ? phrase("%.*s", QUOTE(at->label))
                                          : listing_instruction_name(scene->kernel, stack[i].pc);
        if (at && scene->run->listing.lines.count)
            place =
                listing_line_name(&scene->run->listing, scene->run->listing.line_of[stack[i].pc]);
        pen_print(&pen, ROLE_TEXT, "%s%s %s %s", i ? "; " : "", phrase_count(lanes, "lane").text,
                  stack[i].awaited ? "rejoin at" : "at", place.text);
    }
}

/* For each register, the lanes in which its value can be shown. Registers whose live ranges do not
 * overlap may share storage, and such a register has a valid value only in lanes where it is
 * live. */
static Bitmask *valid_lanes(const Scene *scene, const SimtEntryInfo *stack, int count,
                            Bitmask all_lanes) {
    int registers = scene->kernel->registers.count;
    Bitmask *valid = NEW(&scene->canvas->arena, Bitmask, registers);
    bool *live = NEW(&scene->canvas->arena, bool, registers), any_shared = false;
    for (int reg = 0; reg < registers; reg++) {
        valid[reg] = sim_shares_storage(scene->sim, reg) ? 0 : all_lanes;
        any_shared |= !valid[reg];
        valid[reg] = scene->kernel->registers.items[reg].name.length ? valid[reg] : 0;
    }
    for (int i = 0; any_shared && i < MIN(count, MOST_ENTRIES_TRACED); i++) {
        liveness_find_live_registers(&scene->canvas->arena, scene->kernel, stack[i].pc, live);
        for (int reg = 0; reg < registers; reg++)
            valid[reg] |= live[reg] ? stack[i].lanes : 0;
    }
    return valid;
}

static Phrase value_in_cell(Type type, uint64_t bits, int width) {
    if (type == PRED)
        return phrase("%s", (uint32_t)bits ? "true" : "false");
    Phrase address = phrase("x%llx", (unsigned long long)bits);
    bool is_address = bits >= GLOBAL_BASE && (int)strlen(address.text) < width &&
                      (type == U64 || type == B64 || (type == S64 && bits < bit(40)));
    return is_address ? address : type_bits_to_short_text(type, bits, width - 1);
}

static bool writes(const Instruction *instruction, int reg) {
    EACH (const Operand, result, instruction->results)
        if (result->kind == OPERAND_REGISTER && reg >= result->index &&
            reg <= result->index + result->paired)
            return true;
    return false;
}

/* What the register waits for. SASS has no scoreboard entry for each register, so for SASS the
 * journal tells which results are in flight. */
static WarpStatus pending_of(const Scene *scene, int reg) {
    if (!scene->kernel->sass)
        return sim_register_status(scene->sim, scene->sm, scene->slot, reg);
    const WarpNotes *notes = journal_warp(&scene->run->journal, scene->sm, scene->slot);
    for (int i = 0; notes && i < MAX_IN_FLIGHT; i++) {
        const InFlightOp *op = &notes->in_flight[i];
        if (op->ready > scene->now && writes(&scene->kernel->code.items[op->pc], reg))
            return (WarpStatus){op->space == SPACE_SHARED ? STATE_SHARED
                                : op->space               ? STATE_MEMORY
                                                          : STATE_DEPENDENCY,
                                op->ready};
    }
    return (WarpStatus){STATE_NONE, 0};
}

typedef struct {
    int first, count, width;
} LaneColumns;

static void draw_register(const Scene *scene, Pen pen, int reg, Bitmask valid, LaneColumns lanes) {
    const Register *info = &scene->kernel->registers.items[reg];
    WarpStatus pending = pending_of(scene, reg);
    Bitmask running = sim_warp(scene->sim, scene->sm, scene->slot).lanes;
    Pen name = pen_split(&pen, NAME_WIDTH);
    pen_print(&name, ROLE_TEXT, "%.*s", QUOTE(info->name));
    if (pending.state != STATE_NONE) {
        pen_print(&pen, (ThemeRole)pending.state, " %s ", STATE_NAMES[pending.state]);
        pen_print(&pen, ROLE_TEXT, " until cycle %s", phrase_number(pending.until).text);
        return;
    }
    if (!valid)
        pen_print(&pen, ROLE_MUTED, "not live here");
    for (int lane = lanes.first; valid && lane < lanes.first + lanes.count; lane++) {
        Phrase text =
            has_bit(valid, lane)
                ? value_in_cell(info->type ? info->type : U32,
                                sim_register(scene->sim, scene->sm, scene->slot, reg, lane),
                                lanes.width)
                : phrase("-");
        pen_print(&pen, has_bit(running, lane) ? ROLE_TEXT : ROLE_MUTED, "%*s", lanes.width,
                  text.text);
    }
}

/* Chooses up to `room` registers to show: the operands of the current instruction, then pending
 * registers, then the rest. Returns their count, and lists them in `chosen` by number. */
static int choose_registers(const Scene *scene, const Bitmask *valid, int *chosen, int room) {
    const Instruction *at =
        &scene->kernel->code.items[replay_shown_pc(scene->run, scene->sm, scene->slot)];
    int registers = scene->kernel->registers.count, count = 0;
    uint8_t *urgency = NEW(&scene->canvas->arena, uint8_t, registers);
    for (int reg = 0; reg < registers; reg++)
        urgency[reg] = scene->kernel->registers.items[reg].name.length &&
                               pending_of(scene, reg).state != STATE_NONE
                           ? 2
                           : valid[reg] != 0;
    for (int i = 0; i < instruction_operand_count(at); i++) {
        const Operand *operand = instruction_operand(at, i);
        if (operand->kind == OPERAND_REGISTER && urgency[operand->index])
            urgency[operand->index] = 3;
    }
    for (int level = 3; level > 0; level--) {
        for (int reg = 0; reg < registers && count < room; reg++) {
            if (urgency[reg] != level)
                continue;
            int place = count++;
            for (; place > 0 && chosen[place - 1] > reg; place--)
                chosen[place] = chosen[place - 1];
            chosen[place] = reg;
        }
    }
    return count;
}

void warp_details_draw(const Scene *scene, Rect area) {
    WarpInfo warp = sim_warp(scene->sim, scene->sm, scene->slot);
    if (area.height < 2 || !warp.resident)
        return;
    SimtEntryInfo stack[MAX_SIMT_ENTRY_INFOS];
    int stack_depth = sim_simt_stack(scene->sim, scene->sm, scene->slot, stack),
        warp_size = (int)scene->gpu->warp_size;
    LaneColumns lanes = {.width = scene->kernel->entry.length ? 9 : 6};
    lanes.count = CLAMP((area.width - NAME_WIDTH) / lanes.width, 1, warp_size);
    lanes.first = scene_first_lane(scene, lanes.count);
    canvas_heading(
        scene->canvas, &area,
        phrase("W%d, warp %d of block %s: lanes %d-%d%s", scene->slot, warp.index,
               block_name(scene->run->launch, warp.block).text, lanes.first,
               lanes.first + lanes.count - 1,
               lanes.count < warp_size && !scene->state->hides_keys ? " (< > for others)" : "")
            .text);
    if (stack_depth > 1)
        draw_stack(scene, &area, stack, stack_depth);
    if (area.height > 1) {
        Pen pen = pen_next(scene->canvas, &area);
        pen_print(&pen, ROLE_MUTED, "%-*s", NAME_WIDTH, "lane");
        for (int lane = lanes.first; lane < lanes.first + lanes.count; lane++)
            lane_row_put_number(&pen, scene, lane, lanes.width);
    }
    Bitmask *valid = valid_lanes(scene, stack, stack_depth, warp.all_lanes);
    int *chosen = NEW(&scene->canvas->arena, int, area.height),
        count = choose_registers(scene, valid, chosen, area.height);
    for (int i = 0; i < count; i++)
        draw_register(scene, pen_next(scene->canvas, &area), chosen[i], valid[chosen[i]], lanes);
}
