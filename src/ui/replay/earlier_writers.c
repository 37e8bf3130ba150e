/* We go back through the program's commands, in the order in which their work was done. A copy, a
 * set or a library's call has its bytes in the timeline. A launch has been saved with its data, and
 * its arrays have kept their addresses, so we run it again with no clock and watch the element.
 *
 * Two writers leave no record: the host, in managed or pinned memory, and a launch whose data was
 * not kept. They show by the value. Say that launch 5 starts with x[0] = 7, and that launch 3 ends
 * with x[0] = 2. If no command between them writes x[0], then one of those two has. */
#include "ui/replay/earlier_writers.h"

#include "host/allocation.h"
#include "ui/replay/replay.h"

#include <stdlib.h>

typedef LIST(const TimelineEntry *) EarlierCommands;

static int latest_first(const void *left, const void *right) {
    int64_t a = (*(const TimelineEntry *const *)left)->sequence,
            b = (*(const TimelineEntry *const *)right)->sequence;
    return (a < b) - (a > b);
}

static EarlierCommands commands_before(Arena *arena, const Program *program, int launch) {
    /* A launch that was not kept opens with the data of an earlier one. */
    const LaunchRecord *record = &program->launches.items[launch];
    EACH (const LaunchRecord, other, program->launches)
        if (other->is_saved && strcmp(other->scenario, record->scenario) == 0)
            record = other;
    TimelineEntry own = {0};
    EACH (const TimelineEntry, entry, program->timeline)
        if (entry->launch == record->number)
            own = *entry;
    EarlierCommands commands = {0};
    EACH (const TimelineEntry, entry, program->timeline)
        if (entry->process == own.process && entry->sequence < own.sequence)
            *APPEND(arena, commands) = entry;
    if (commands.count)
        qsort((void *)commands.items, commands.count, sizeof *commands.items, latest_first);
    return commands;
}

/* Leaves `write` as it is if the launch cannot reach the element. */
static bool watch_launch(const LaunchRecord *record, AddressRange element, bool *reaches,
                         BlockWrite *write, ProgressHook progress, Error *error) {
    Document *document = document_open(record->scenario, error);
    Replay *run = document ? replay_open(document, BASE_VARIANT, (Assignments){0}, error) : NULL;
    *reaches =
        run && allocation_holds(memory_nearest(&sim_device(run->sim)->memory, element.address),
                                element.address + element.size - 1);
    bool goes_on = run && progress_report(progress, 0, NO_CLOCK) &&
                   (!*reaches || last_writers_find_block(run, element, volume(run->launch->blocks),
                                                         write, progress));
    if (run && !goes_on)
        error_set(error, (Span){0}, "The search was stopped at launch %s.",
                  phrase_number(record->number).text);
    replay_free(run);
    document_free(document);
    return goes_on;
}

bool earlier_writers_find(const Program *program, int launch, AddressRange element, uint64_t value,
                          EarlierWriter *found, ProgressHook progress, Error *error) {
    Arena arena = allocation_arena();
    EarlierCommands commands = commands_before(&arena, program, launch);
    bool goes_on = true;
    *found = (EarlierWriter){.kind = WRITER_NONE};
    for (int i = 0; i < commands.count && goes_on && found->kind == WRITER_NONE; i++) {
        const TimelineEntry *command = found->command = commands.items[i];
        if (command->kind != TIMELINE_LAUNCH) {
            if (byte_box_holds(command->written, element.address))
                found->kind = WRITER_COMMAND;
            continue;
        }
        found->launch = program_find_launch(program, command->launch);
        if (found->launch < 0 || !program->launches.items[found->launch].is_saved) {
            found->unkept++;
            continue;
        }
        BlockWrite write;
        bool reaches = false;
        goes_on = watch_launch(&program->launches.items[found->launch], element, &reaches, &write,
                               progress, error);
        if (!goes_on || !reaches)
            continue;
        found->kind = write.value != value ? WRITER_UNSEEN
                      : write.block >= 0   ? WRITER_LAUNCH
                                           : WRITER_NONE;
        found->block = write.block;
    }
    arena_free(&arena);
    return goes_on;
}
