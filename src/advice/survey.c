#include "advice/survey.h"

#include "simt/memory/bank_conflicts.h"

enum { DEEPEST_SPLITS = 8 };

/* A branch at which a warp has diverged, with the lanes that came to it. */
typedef struct {
    int pc;
    Bitmask lanes;
} Split;

struct SurveyedSlot {
    int64_t block;
    int64_t issued;  /* 0 if the slot has no warp */
    int32_t *counts; /* of issues, by pc */
    Split splits[DEEPEST_SPLITS];
    int depth;
};

uint64_t access_stride(const Access *access) {
    uint64_t previous = access->address[lowest_bit(access->lanes)], leader = 0, steps[MAX_LANES];
    int count = 0, lead = 0, alike = 0;
    EACH_BIT (lane, access->lanes) {
        uint64_t address = access->address[lane];
        if (address != previous)
            steps[count++] = MAX(address, previous) - MIN(address, previous);
        previous = address;
    }
    /* This is Boyer and Moore's vote for a majority. */
    for (int i = 0; i < count; i++) {
        leader = lead ? leader : steps[i];
        lead += steps[i] == leader ? 1 : -1;
    }
    for (int i = 0; i < count; i++)
        alike += steps[i] == leader;
    return 2 * alike > count && leader > (uint64_t)access->bytes ? leader : 0;
}

/* A word that has been stored to is fresh again, as the next tile in a shared array is. */
static void count_words(Survey *survey, const Access *access, Observation *seen) {
    enum { WORDS_PER_MASK = 64 };
    int words = (int)divide_up(access->bytes, WORD_BYTES);
    EACH_BIT (lane, access->lanes) {
        uint64_t word = access->address[lane] / MIN(access->bytes, WORD_BYTES),
                 key = word / WORDS_PER_MASK;
        Bitmask *known = int_map_get(&survey->seen_words, key), wanted = first_bits(words)
                                                                         << word % WORDS_PER_MASK;
        if (!known)
            known =
                int_map_set(&survey->seen_words, key, NEW(survey->seen_words.arena, Bitmask, 1));
        if (!access->loads) {
            *known &= ~wanted;
            continue;
        }
        seen->words += words;
        seen->fresh_words += count_bits(wanted & ~*known);
        *known |= wanted;
    }
}

static bool follows_lanes(const Access *access) {
    int first = lowest_bit(access->lanes);
    EACH_BIT (lane, access->lanes)
        if (access->address[lane] !=
            access->address[first] + (uint64_t)(lane - first) * access->bytes)
            return false;
    return true;
}

static void note_access(Survey *survey, const IssueEvent *event, const Access *access) {
    Observation *seen = &survey->of[event->pc];
    if (access->space == SPACE_SHARED)
        survey->shared_bytes = MAX(survey->shared_bytes, (int64_t)access->highest + access->bytes);
    if (!seen->requests) {
        seen->space = access->space;
        seen->address = access->address[lowest_bit(access->lanes)];
    }
    if (access->space != seen->space)
        return;
    uint64_t stride = access->consecutive ? 0 : access_stride(access);
    seen->requests++;
    seen->uniform += access->lowest == access->highest;
    seen->adjacent += access->address[1] == access->address[0] + access->bytes;
    seen->in_order += access->consecutive || follows_lanes(access);
    seen->strided += stride != 0;
    seen->stride = stride ? stride : seen->stride;
    if (access->space != SPACE_LOCAL &&
        ((access->loads && access->stores) || event->block == survey->first_block))
        count_words(survey, access, seen);
}

/* The nearest earlier instruction that sets the predicate of the one at `pc`, or else `pc`. */
static int predicate_source(const Kernel *kernel, int pc) {
    int predicate = kernel->code.items[pc].predicate.index;
    for (int earlier = pc - 1; earlier >= 0; earlier--)
        EACH (const Operand, result, kernel->code.items[earlier].results)
            if (result->kind == OPERAND_REGISTER && result->index == predicate)
                return earlier;
    return pc;
}

/* Predicated arithmetic issues whatever its lanes do, so only a predicated access counts as split.
 */
static void note_lanes(Survey *survey, SurveyedSlot *slot, const IssueEvent *event) {
    Observation *seen = &survey->of[event->pc];
    while (slot->depth && (event->lanes == slot->splits[slot->depth - 1].lanes ||
                           (event->lanes & ~slot->splits[slot->depth - 1].lanes)))
        slot->depth--;
    Bitmask working = event->request_count ? event->enabled : event->lanes,
            all = slot->depth ? slot->splits->lanes : event->lanes;
    if (working != all) {
        if (slot->depth)
            seen->cause = slot->splits[slot->depth - 1].pc;
        else if (!seen->idle_lanes)
            seen->cause = predicate_source(survey->launch->kernel, event->pc);
        seen->idle_lanes += count_bits(all & ~working);
        seen->split_warps |= bit(event->warp);
    }
    if (event->diverged && slot->depth < DEEPEST_SPLITS &&
        (!slot->depth || slot->splits[slot->depth - 1].pc != event->pc))
        slot->splits[slot->depth++] = (Split){.pc = event->pc, .lanes = event->lanes};
}

static void note_issue(void *context, const IssueEvent *event) {
    Survey *survey = context;
    SurveyedSlot *slot = &survey->slots[event->sm * MAX_WARPS + event->slot];
    if (!slot->counts)
        slot->counts = NEW(survey->seen_words.arena, int32_t, survey->launch->kernel->code.count);
    if (!survey->instructions++)
        survey->first_block = event->block;
    slot->block = event->block;
    slot->issued++;
    slot->counts[event->pc]++;
    survey->of[event->pc].issued++;
    note_lanes(survey, slot, event);
    for (int i = 0; i < event->request_count; i++)
        note_access(survey, event, &event->accesses[i]);
}

/* The block's warps have the slots from `first` on. */
static void end_block(Survey *survey, SurveyedSlot *first) {
    int length = survey->launch->kernel->code.count;
    SurveyedSlot *end = first + block_warps(survey->launch), *busiest = first;
    for (SurveyedSlot *slot = first; slot < end; slot++)
        busiest = slot->issued > busiest->issued ? slot : busiest;
    for (int pc = 0; pc < length; pc++)
        survey->of[pc].by_busiest += busiest->counts[pc];
    for (SurveyedSlot *slot = first; slot < end; slot++) {
        if (slot->counts)
            memset(slot->counts, 0, length * sizeof *slot->counts);
        slot->issued = slot->depth = 0;
    }
    survey->blocks++;
}

/* Ends the blocks of the SM that have issued anything: the one with this index, or all if it is
 * negative. */
static void end_blocks(Survey *survey, int sm, int64_t block) {
    int warps = block_warps(survey->launch);
    SurveyedSlot *slots = &survey->slots[(size_t)sm * MAX_WARPS];
    for (int number = 0; number < MAX_WARPS; number++)
        if (slots[number].issued && (block < 0 || slots[number].block == block))
            end_block(survey, &slots[number - number % warps]);
}

static void note_block(void *context, const BlockEvent *event) {
    if (event->kind == BLOCK_LEAVES)
        end_blocks(context, event->sm, event->block);
}

Survey *survey_new(Arena *arena, const Launch *launch, int sms) {
    Survey *survey = NEW(arena, Survey, 1);
    *survey = (Survey){.of = NEW(arena, Observation, launch->kernel->code.count),
                       .observer = {.context = survey, .issue = note_issue, .block = note_block},
                       .launch = launch,
                       .slots = NEW(arena, SurveyedSlot, (size_t)sms * MAX_WARPS),
                       .slot_count = sms * MAX_WARPS,
                       .seen_words = {.arena = arena}};
    return survey;
}

void survey_finish(Survey *survey) {
    for (int sm = 0; sm < survey->slot_count / MAX_WARPS; sm++)
        end_blocks(survey, sm, -1);
}
