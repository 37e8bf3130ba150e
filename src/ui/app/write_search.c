/* The search goes back in three stretches: the timed cycles of this launch, then the blocks before
 * its focus, and then the commands of the program before this launch. */
#include "ui/app/write_search.h"

#include "cuda/driver/buffers.h"
#include "simt/thread_names.h"
#include "ui/app/playback.h"
#include "ui/app/thread_search.h"
#include "ui/replay/earlier_writers.h"

/* It holds no pointer into the run, which an earlier launch may replace. */
typedef struct {
    Phrase name;
    AddressRange bytes;
} SoughtElement;

/* The data view follows the thread from here on, so that it shows what the line's values came from.
 */
static void go_to_write(App *app, const SoughtElement *element, ElementWrite write,
                        const char *launch) {
    Replay *run = app->screen.run;
    if (!replay_seek(run, write.cycle - 1, app->progress)) {
        app_stop_at(app, run);
        return;
    }
    app_go_to(app, write.cycle - 1);
    app_select_thread(app, write.block, thread_in_lane(run->launch, write.warp, write.lane));
    app->screen.view = VIEW_CODE;
    app->screen.line = 0;
    app->screen.data = (DataChoice){.element = -1};
    app_notify(
        app,
        "%s is written here, on %s%s, by %s. Press ( for the line before, or Backspace to return.",
        element->name.text, listing_place_name(&run->listing, run->launch->kernel, write.pc).text,
        launch, screen_thread_text(&app->screen, run).text);
}

static void go_to_write_in_block(App *app, const SoughtElement *element, int64_t block,
                                 const char *launch) {
    Replay *run = app->screen.run;
    ElementWrite write;
    if (!last_writers_find_in_block(run, element->bytes, block, &write, app->progress))
        app_stop_at(app, run);
    else if (write.cycle)
        go_to_write(app, element, write, launch);
    else if (app_go_to_moment(app, (ThreadMoment){.block = block}))
        app_notify(
            app, "Block %s%s wrote %s, but does not when its warps run in the order of this clock.",
            block_name(run->launch, block).text, launch, element->name.text);
}

static Phrase command_text(const TimelineEntry *command) {
    Phrase text = command->kind == TIMELINE_SET
                      ? phrase("a memset")
                      : phrase(command->kind == TIMELINE_COPY ? "a %s" : "%s", command->name);
    if (command->line.file)
        phrase_add(&text, ", at %s:%d", path_name(command->line.file), command->line.line);
    if (command->line.text.length)
        phrase_add(&text, ": %.*s", QUOTE(command->line.text));
    else
        phrase_add(&text, ".");
    return text;
}

static Phrase writer_text(const SoughtElement *element, const EarlierWriter *writer) {
    const char *name = element->name.text;
    bool host_can = element->bytes.address >= HOST_VISIBLE_BASE;
    if (writer->kind == WRITER_UNSEEN)
        return phrase("%s has changed since launch %s. It was written by %s%s.", name,
                      phrase_number(writer->command->launch).text,
                      writer->unkept ? "a launch whose data was not kept"
                      : host_can     ? "the host"
                                     : "a command that left no record",
                      writer->unkept && host_can ? ", or by the host" : "");
    Phrase text =
        writer->kind == WRITER_COMMAND
            ? phrase("%s was last written by %s", name, command_text(writer->command).text)
        : host_can
            ? phrase("No launch, copy or memset has written %s, so the host has, or nothing.", name)
            : phrase("Nothing has written %s: no launch, no copy and no memset.", name);
    if (writer->kind == WRITER_COMMAND && host_can)
        phrase_add(&text, " The host may have changed it since.");
    if (writer->unkept)
        phrase_add(&text, " This leaves out %s whose data was not kept.",
                   phrase_count(writer->unkept, "launch").text);
    return text;
}

static void go_to_earlier_write(App *app, const SoughtElement *element, uint64_t value) {
    const ScreenState *screen = &app->screen;
    EarlierWriter writer;
    Error error;
    if (!earlier_writers_find(screen->program, screen->position, element->bytes, value, &writer,
                              app->progress, &error)) {
        app_complain(app, &error);
        return;
    }
    if (writer.kind != WRITER_LAUNCH) {
        app_notify(app, "%s", writer_text(element, &writer).text);
        return;
    }
    Phrase number = phrase_number(writer.command->launch);
    if (!replay_is_as_written(screen->run))
        app_notify(app, "Launch %s wrote %s. Undo the knobs with u, and Enter goes there.",
                   number.text, element->name.text);
    else if (app_open(app, writer.launch, NULL, &error))
        go_to_write_in_block(app, element, writer.block, phrase(" of launch %s", number.text).text);
    else
        app_complain(app, &error);
}

/* At the write itself, the user wants the write before it. */
static bool find_timed_write(App *app, const DataSelection *data, const ElementWrite **write) {
    const ScreenState *screen = &app->screen;
    Replay *run = screen->run;
    for (Cycle cycle = screen->cycle;; cycle--) {
        if (!replay_seek(run, cycle, app->progress) ||
            !last_writers_find(run, screen->sm, screen_slot(screen, run), data->array,
                               data->element, app->progress))
            return false;
        *write = last_writers_get(&run->writers, data->array, data->element);
        if (cycle < screen->cycle || !data_selection_is_at_write(screen, run, *write))
            return true;
    }
}

void app_go_to_write(App *app) {
    Replay *run = app->screen.run;
    DataSelection data = app_data(app);
    if (!data.array) {
        app_notify(app, "This kernel has no arrays.");
        return;
    }
    SoughtElement element = {.name = data_selection_name(&data),
                             .bytes = data_array_element(data.array, data.element)};
    const ElementWrite *write = NULL;
    if (!find_timed_write(app, &data, &write)) {
        app_stop_at(app, run);
        return;
    }
    if (write) {
        go_to_write(app, &element, *write, "");
        return;
    }
    if (data.array->space == SPACE_SHARED) {
        app_notify(app,
                   "No thread of this block has written %s before now, and each block has its own "
                   "shared memory.",
                   element.name.text);
        return;
    }
    BlockWrite earlier = {.block = -1, .value = last_writers_value(run, element.bytes)};
    if (run->focus > 0 &&
        !last_writers_find_block(run, element.bytes, run->focus, &earlier, app->progress))
        app_stop_at(app, run);
    else if (earlier.block >= 0)
        go_to_write_in_block(app, &element, earlier.block, "");
    else if (app->screen.program)
        go_to_earlier_write(app, &element, earlier.value);
    else
        app_notify(app,
                   "No thread has written %s before now, so it has the value that the scenario "
                   "starts with.",
                   element.name.text);
}
