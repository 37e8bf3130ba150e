#include "ui/app/debug_build.h"

#include "toolkit/nvcc_flags.h"
#include "ui/app/display.h"
#include "ui/app/playback.h"
#include "ui/app/thread_search.h"

/* The cycles of one build mean nothing in the other, so a thread starts again. */
static void return_to_thread(App *app, int64_t block, int64_t thread) {
    ScreenState *screen = &app->screen;
    app_go_to(app, 0);
    app_sync_runs(app);
    if (block >= 0 && block < volume(screen->run->launch->blocks) &&
        thread < volume(screen->run->launch->threads))
        app_go_to_thread(app, block, thread);
}

void app_switch_build(App *app) {
    ScreenState *screen = &app->screen;
    if (!screen_has_cuda_file(screen)) {
        app_notify(app, "Only a .cu file can be compiled with and without -G.");
        return;
    }
    const char *flags = app_nvcc_flags(app);
    bool was_debug = nvcc_flags_read(&app->arena, flags).debugs_device,
         shows_launch = !screen_shows_program(screen);
    int64_t block = shows_launch ? screen_block(screen, screen->run) : -1,
            thread = shows_launch ? screen_thread(screen, screen->run) : 0;
    Error error;
    if (!app_rebuild(
            app, (was_debug ? nvcc_flags_for_speed : nvcc_flags_for_debugging)(&app->arena, flags),
            &error)) {
        app_complain(app, &error);
        return;
    }
    /* Times of the two builds are not worth comparing. */
    program_free(screen->earlier);
    screen->earlier = NULL;
    if (!screen_shows_program(screen)) {
        return_to_thread(app, block, thread);
        screen->view = was_debug ? screen->view : VIEW_CODE;
    }
    app_notify(app, "%s",
               !nvcc_flags_read(&app->arena, app_nvcc_flags(app)).debugs_device
                   ? "This is the optimized build."
               : was_debug
                   ? "This is still a debug build, as -G comes from the environment or a file."
               : screen_shows_program(screen)
                   ? "This is a debug build. Enter opens a launch, and 3 shows its variables."
                   : "This is a debug build. ) and ( step by a line, and b runs to a breakpoint.");
}
