/* Each page of memory has a list of the touches of commands that the host has not waited for. A new
 * command is compared only with the lists of its own pages.
 *
 * The lists stay short, since a touch takes its bytes away from each touch that it follows and can
 * stand for. Say that A reads a byte, and then B writes it in the same stream. A later command that
 * races with A does not follow B either, so it races with B, and A's touch is no longer needed. */
#include "cuda/queue/race_finder.h"

#include "host/allocation.h"

#include <stdlib.h>

typedef struct PageTouch {
    ByteSpan span; /* within one page */
    Bitmask *bits; /* those of the span, which the touch owns */
    WatchedCommand *command;
    LIST_ENTRY(PageTouch) in_page, in_command;
} PageTouch;

typedef LIST_HEAD(, PageTouch) PageTouches;

static bool conflict(Touch a, Touch b) {
    return ((a | b) & TOUCH_WRITES) && !(a & b & TOUCH_ATOMIC) && !((a | b) & TOUCH_FLAG);
}

/* A copy or a plain store can raise a flag too, but only for a reader that takes it as a flag. */
static bool hand_over(Touch earlier, Touch later) {
    return (later & TOUCH_READS) &&
           (earlier & (later & TOUCH_FLAG ? TOUCH_WRITES : TOUCH_RELEASES));
}

/* Whether all that conflicts with the earlier touch, or acquires from it, does so with the later.
 */
static bool can_stand_for(Touch later, Touch earlier) {
    return later == earlier ||
           (later == TOUCH_WRITES && !(earlier & (TOUCH_FLAG | TOUCH_RELEASES)));
}

static PageTouch *first_in_page(const RaceFinder *finder, uint64_t page) {
    const PageTouches *touches = int_map_get(&finder->pages, page);
    return touches ? LIST_FIRST(touches) : NULL;
}

/* Visits the watched touches that the clock does not cover, that share a byte with the span, and
 * for which `matters` holds. */
static void visit_unordered(const RaceFinder *finder, const ByteSpan *span,
                            const CommandClock *clock, bool (*matters)(Touch earlier, Touch later),
                            RaceVisitor *visit, void *context) {
    if (finder->commands == 0)
        return;
    EACH_UNIT (page, span, TOUCH_PAGE_BYTES)
        for (const PageTouch *old = first_in_page(finder, page); old;
             old = LIST_NEXT(old, in_page)) {
            CommandRace race = {.earlier = old->command, .earlier_span = &old->span, .span = span};
            if (byte_span_bounds_overlap(&old->span, span) && matters(old->span.how, span->how) &&
                !command_clock_covers(clock, old->command->id) &&
                (race.address = byte_span_first_common(&old->span, span)))
                visit(context, &race);
        }
}

static void follow(void *clock, const CommandRace *race) {
    command_clock_add(clock, race->earlier->id);
}

void race_finder_acquire(const RaceFinder *finder, TouchedBytes touched, CommandClock *clock) {
    EACH (const ByteSpan, span, touched)
        if (span->how & (TOUCH_ATOMIC | TOUCH_FLAG))
            visit_unordered(finder, span, clock, hand_over, follow, clock);
}

void race_finder_check(const RaceFinder *finder, TouchedBytes touched, const CommandClock *clock,
                       RaceVisitor *visit, void *context) {
    EACH (const ByteSpan, span, touched)
        visit_unordered(finder, span, clock, conflict, visit, context);
}

static void note_change(const RaceFinder *finder, const PageTouch *touch) {
    if (finder->on_page_change)
        finder->on_page_change(touch->span.address / TOUCH_PAGE_BYTES);
}

static void remove_touch(PageTouch *touch) {
    LIST_REMOVE(touch, in_page);
    LIST_REMOVE(touch, in_command);
    free(touch->bits);
    free(touch);
}

static void make_own_bits(PageTouch *touch) {
    if (touch->bits)
        return;
    touch->bits = allocation_zeroed(TOUCH_PAGE_WORDS, sizeof(Bitmask));
    EACH_UNIT (word, &touch->span, TOUCH_WORD_BYTES)
        touch->bits[word % TOUCH_PAGE_WORDS] = byte_span_word(&touch->span, word);
    touch->span.bits = touch->bits;
}

/* Takes the span's bytes away from a touch in the same page. Returns whether any are left. */
static bool subtract(PageTouch *touch, const ByteSpan *span) {
    if (!span->bits && span->address <= touch->span.address &&
        byte_span_end(&touch->span) <= byte_span_end(span))
        return false;
    make_own_bits(touch);
    EACH_UNIT (word, span, TOUCH_WORD_BYTES)
        touch->bits[word % TOUCH_PAGE_WORDS] &= ~byte_span_word(span, word);
    return byte_span_first_common(&touch->span, &touch->span);
}

static void add_touch(RaceFinder *finder, WatchedCommand *command, ByteSpan span) {
    uint64_t page = span.address / TOUCH_PAGE_BYTES;
    PageTouches *touches = int_map_get(&finder->pages, page);
    if (!touches)
        touches = int_map_set(&finder->pages, page, NEW(&finder->arena, PageTouches, 1));
    for (PageTouch *old = LIST_FIRST(touches), *next = NULL; old; old = next) {
        next = LIST_NEXT(old, in_page);
        if (byte_span_bounds_overlap(&old->span, &span) && can_stand_for(span.how, old->span.how) &&
            command_clock_covers(&command->id.channel->clock, old->command->id) &&
            !subtract(old, &span))
            remove_touch(old);
    }
    PageTouch *touch = allocation_zeroed(1, sizeof *touch);
    *touch = (PageTouch){.span = span, .command = command};
    if (span.bits)
        make_own_bits(touch);
    LIST_INSERT_HEAD(touches, touch, in_page);
    LIST_INSERT_HEAD(&command->touches, touch, in_command);
    note_change(finder, touch);
}

void race_finder_watch(RaceFinder *finder, WatchedCommand *command, TouchedBytes touched) {
    if (finder->commands++ == 0) {
        finder->arena = allocation_arena();
        finder->pages = (IntMap){.arena = &finder->arena};
    }
    Channel *channel = command->id.channel;
    *(channel->first_watched ? &channel->last_watched->next : &channel->first_watched) = command;
    channel->last_watched = command;
    EACH (const ByteSpan, span, touched)
        EACH_UNIT (page, span, TOUCH_PAGE_BYTES)
            add_touch(
                finder, command,
                byte_span_clip(*span, page * TOUCH_PAGE_BYTES, (page + 1) * TOUCH_PAGE_BYTES));
}

static void retire_first(RaceFinder *finder, Channel *channel) {
    WatchedCommand *command = channel->first_watched;
    channel->first_watched = command->next;
    for (PageTouch *touch = LIST_FIRST(&command->touches), *next = NULL; touch; touch = next) {
        next = LIST_NEXT(touch, in_command);
        note_change(finder, touch);
        remove_touch(touch);
    }
    free(command);
    if (--finder->commands == 0) {
        arena_free(&finder->arena);
        finder->pages = (IntMap){0};
    }
}

void race_finder_retire(RaceFinder *finder, const CommandClock *clock) {
    EACH (const CommandId, id, *clock)
        while (id->channel->first_watched && id->channel->first_watched->id.tick <= id->tick)
            retire_first(finder, id->channel);
}

Touch race_finder_page_touch(const RaceFinder *finder, uint64_t page) {
    Touch how = 0;
    for (const PageTouch *touch = first_in_page(finder, page); touch;
         touch = LIST_NEXT(touch, in_page))
        how |= touch->span.how & TOUCH_FLAG ? 0 : touch->span.how;
    return how;
}
