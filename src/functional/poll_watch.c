#include "functional/poll_watch.h"

enum {
    MOST_WORDS = 1 << 16,
    LEAST_ROUNDS = 8,
    /* The repeated polls that show a wait: in all, and for each word. A launch that goes on
     * changing memory is more likely to be at work, and needs far more. */
    LEAST_REPEATS = 1 << 12,
    REPEATS_OF_A_WORD = 64,
    LEAST_BUSY_REPEATS = 1 << 20,
};

void poll_watch_clear(PollWatch *watch) {
    arena_free(&watch->arena);
    *watch = (PollWatch){0};
}

uint64_t polled_word_read(const PolledWord *word, const Memory *memory) {
    const Allocation *allocation = memory_nearest(memory, word->address);
    return allocation_holds(allocation, word->address)
               ? load_bits(allocation->bytes + (word->address - allocation->address), word->bytes)
               : 0;
}

/* Returns false if the poll shows that the launch is at work. */
static bool note_word(PollWatch *watch, PolledWord word) {
    const int *index = int_map_get(&watch->words_by_address, word.address);
    if (index)
        return watch->words.items[*index].value == word.value;
    int *added = int_map_set(&watch->words_by_address, word.address, NEW(&watch->arena, int, 1));
    *added = watch->words.count;
    *APPEND(&watch->arena, watch->words) = word;
    watch->repeats = 0;
    return watch->words.count < MOST_WORDS;
}

void poll_watch_note(PollWatch *watch, const Memory *memory, int pc, const Access *access) {
    int_map_set(&watch->polling_pcs, pc, watch);
    watch->repeats++;
    bool is_uniform = access->lowest == access->highest;
    EACH_BIT (lane, is_uniform ? access->lanes & -access->lanes : access->lanes) {
        PolledWord word = {.address = access->address[lane], .bytes = MIN(access->bytes, 8)};
        word.value = polled_word_read(&word, memory);
        if (!note_word(watch, word)) {
            poll_watch_clear(watch);
            return;
        }
    }
}

bool poll_watch_end_round(PollWatch *watch, Arena *arena, int64_t changes, bool is_deadlocked) {
    if (watch->rounds++ == 0) {
        watch->changes = changes;
        watch->words_by_address.arena = watch->polling_pcs.arena = &watch->arena;
    }
    watch->arena.on_out_of_memory = arena->on_out_of_memory;
    if (watch->rounds < LEAST_ROUNDS)
        return true;
    int64_t needed = changes == watch->changes
                         ? LEAST_REPEATS + (int64_t)REPEATS_OF_A_WORD * watch->words.count
                         : LEAST_BUSY_REPEATS;
    watch->waits = watch->words.count && (is_deadlocked || watch->repeats >= needed);
    return false;
}

bool poll_watch_is_needed(const LoweredCode *code) {
    for (int pc = 0; pc < code->length && code->has_loop; pc++)
        if (code->ops[pc].polls && code->ops[pc].instruction->modifiers.space <= SPACE_GLOBAL)
            return true;
    return false;
}
