/* Tells when a launch waits for the world outside it: for the host, or for another kernel.
 *
 * The functional engine runs the resident blocks in rounds. Once a round has ended with no block
 * finished, the watch notes each word of global memory that is polled. If further rounds poll only
 * those words and always find the same values, the launch waits. That is so for `while (!*flag);`,
 * and also for a loop that counts its tries or looks at the clock, which is no deadlock.
 *
 * This is a guess. Whoever acts on it must give the launch a run with no watch in the end. */
#pragma once

#include "base/int_map.h"
#include "simt/warp.h"

typedef struct {
    uint64_t address, value;
    int bytes;
} PolledWord;

/* Starts zeroed. The owner calls poll_watch_clear at the end. */
typedef struct PollWatch {
    bool waits;
    bool has_stored; /* before it came to wait, so somebody may be waiting for it in turn */
    LIST(PolledWord) words;

    /* The rest is the watch's own. */
    Arena arena;
    IntMap words_by_address, polling_pcs;
    int64_t rounds;  /* that have ended since a poll found a new value; 0 while nothing is noted */
    int64_t repeats; /* the polls since one came to a new word */
    int64_t changes; /* of memory, when the first of those rounds ended */
} PollWatch;

void poll_watch_clear(PollWatch *watch);
void poll_watch_note(PollWatch *watch, const Memory *memory, int pc, const Access *access);
/* Sets `waits`. `changes` counts the launch's changes to memory. Returns whether the watch needs
 * more rounds to decide about a launch that `is_deadlocked`. */
bool poll_watch_end_round(PollWatch *watch, Arena *arena, int64_t changes, bool is_deadlocked);
/* What the word holds now, or 0 if it has been freed. */
uint64_t polled_word_read(const PolledWord *word, const Memory *memory);
/* Whether the kernel has a loop and an instruction that can poll global memory. */
bool poll_watch_is_needed(const LoweredCode *code);
