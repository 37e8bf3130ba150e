#include "ui/web/bridge.h"

#include "host/allocation.h"
#include "host/clock.h"
#include "host/files.h"
#include "host/source.h"
#include "report/json.h"
#include "ui/app/display.h"
#include "ui/app/input.h"
#include "ui/app/long_work.h"
#include "ui/app/playback.h"
#include "ui/canvas/export.h"
#include "ui/web/place.h"

#include <stdlib.h>
#include <wchar.h>

static App *app;
static Canvas shown;
static LongWork work;
static int width = 80, height = 24;

/* Takes ownership of the value. */
static const char *give(json_t *value) {
    static char *text;
    free(text);
    text = json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY);
    json_decref(value);
    return text;
}

static json_t *title_of(const char *path) {
    Error ignored;
    Document *document = document_open(path, &ignored);
    const Setting *title = document ? document_prose(document, KEY_TITLE) : NULL;
    json_t *text = json_of_text(title ? span_prose(&document->arena, title->value) : path);
    document_free(document);
    return text;
}

const char *web_title(const char *path) {
    return give(title_of(path));
}

const char *web_start(void) {
    text_start();
    json_t *lessons = json_array();
    for (const BundledFile *file = bundled_files; file->path; file++) {
        bool is_lesson = bundled_kind(file) == BUNDLED_LESSON;
        Phrase name = bundled_name(file);
        FILE *copy = is_lesson ? fopen(phrase("%s.ini", name.text).text, "w")
                     : bundled_kind(file) == BUNDLED_OTHER ? fopen(path_name(file->path), "w")
                                                           : NULL;
        if (copy) {
            fwrite(file->bytes, 1, file->size, copy);
            fclose(copy);
        }
        if (is_lesson)
            json_array_append_new(
                lessons, json_pack("{s:s, s:o}", "name", name.text, "title", title_of(name.text)));
    }
    return give(lessons);
}

static bool keep_going(__attribute__((unused)) void *context, double share, Cycle cycle) {
    return !long_work_is_due(&work) || web_show_progress(long_work_text(share, cycle).text);
}

static void free_app(App *old) {
    if (old)
        app_free(old);
    free(old);
}

const char *web_open(const char *name, bool is_bundled, const char *place) {
    Error error;
    App *opened = allocation_zeroed(1, sizeof *opened);
    app_start(opened, &name, 1, (Assignments){0});
    ScreenState *screen = &opened->screen;
    screen->playlist.items[screen->position] =
        arena_format(&opened->arena, is_bundled ? "%s" : "%s.ini", name);
    screen->width = width;
    screen->height = height;
    opened->unicode = true;
    opened->progress = (ProgressHook){.report = keep_going};
    work.started = clock_seconds();
    if (!theme_load(&opened->theme, app ? app->theme.name.text : "dark", &error) ||
        !app_open(opened, screen->position, NULL, &error)) {
        free_app(opened);
        return give(json_pack("{s:o, s:i, s:o}", "file", json_of_text(error.file), "line",
                              error.line, "message", json_of_text(error.message)));
    }
    free_app(app);
    app = opened;
    json_t *parts = json_loads(place, 0, NULL);
    place_return(app, parts);
    json_decref(parts);
    return NULL;
}

void web_resize(int columns, int rows) {
    width = columns;
    height = rows;
}

static int key_named(const char *name) {
    static const struct {
        const char *name;
        int key;
    } keys[] = {{"ArrowLeft", PRESS_LEFT},
                {"ArrowRight", PRESS_RIGHT},
                {"ArrowUp", PRESS_UP},
                {"ArrowDown", PRESS_DOWN},
                {"Shift+ArrowLeft", '<'},
                {"Shift+ArrowRight", '>'},
                {"Shift+ArrowUp", 'K'},
                {"Shift+ArrowDown", 'J'},
                {"Home", PRESS_HOME},
                {"End", PRESS_END},
                {"PageUp", PRESS_PAGE_UP},
                {"PageDown", PRESS_PAGE_DOWN},
                {"Tab", PRESS_TAB},
                {"Shift+Tab", PRESS_BACK_TAB},
                {"Enter", PRESS_ENTER},
                {"Backspace", PRESS_BACKSPACE},
                {"Escape", PRESS_ESCAPE},
                {"WheelUp", PRESS_WHEEL_UP},
                {"WheelDown", PRESS_WHEEL_DOWN}};
    for (size_t i = 0; i < COUNT(keys); i++)
        if (strcmp(name, keys[i].name) == 0)
            return keys[i].key;
    wchar_t characters[2];
    return mbstowcs(characters, name, COUNT(characters)) == 1 ? *characters : PRESS_OTHER;
}

void web_press(const char *name) {
    work.started = clock_seconds();
    app_press_key(app, key_named(name), work.started);
}

void web_click(int x, int y) {
    work.started = clock_seconds();
    app_click(app, &shown, x, y);
}

static json_t *exported(bool is_svg) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        allocation_fail();
    if (is_svg)
        export_svg(out, &shown);
    else
        export_text(out, &shown, false);
    fclose(out);
    json_t *value = json_stringn_nocheck(text, size);
    free(text);
    return value;
}

const char *web_frame(void) {
    ScreenState *screen = &app->screen;
    screen->width = width;
    screen->height = height;
    work.started = clock_seconds();
    double wait = app_prepare_frame(app, work.started);
    canvas_free(&shown);
    shown = app_draw(app);
    bool has_quit = app->quit;
    app->quit = false;
    return give(json_pack("{s:o, s:o, s:f, s:o, s:o, s:o, s:b, s:b, s:b}", "svg", exported(true),
                          "text", exported(false), "wait", wait, "file",
                          json_of_text(screen->playlist.items[screen->position]), "title",
                          json_of_text(screen->run->scenario->title), "place", place_of(app),
                          "isPlaying", screen->playing, "isAsking", screen->prompt != PROMPT_NONE,
                          "hasQuit", has_quit));
}
