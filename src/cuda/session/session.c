#include "cuda/session/session.h"

#include "host/threads.h"
#include "report/report.h"
#include "toolkit/nvcc.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static ControlBlock *map_control_block(ErrorContext *errors, const char *folder) {
    int file =
        open(arena_format(errors->arena, "%s/board", folder), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    int problem = file < 0 ? errno : posix_fallocate(file, 0, sizeof(ControlBlock));
    ControlBlock *control =
        problem ? MAP_FAILED
                : mmap(NULL, sizeof(ControlBlock), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    problem = problem ? problem : errno;
    if (file >= 0)
        close(file);
    if (control == MAP_FAILED)
        error_raise(errors, (Span){0}, "cannot use the folder '%s': %s", folder, strerror(problem));
    return control;
}

void session_create(ErrorContext *errors, Session *session, const SessionSettings *settings,
                    const char *gpu_section) {
    char *folder = arena_format(errors->arena, "%s/warploom-XXXXXX", folder_for_temporaries());
    if (!mkdtemp(folder))
        error_raise(errors, (Span){0}, "cannot make a folder in '%s': %s; set TMPDIR to another",
                    folder_for_temporaries(), strerror(errno));
    *session = (Session){.folder = folder, .gpu_section = gpu_section};
    if (!janitor_start(&session->janitor, folder))
        error_raise(errors, (Span){0}, "cannot start a process: %s", strerror(errno));
    FILE *file = fopen(arena_format(errors->arena, "%s/gpu.ini", folder), "w");
    if (!file || (fputs(gpu_section, file) < 0) + (fclose(file) != 0))
        error_raise(errors, (Span){0}, "cannot write in '%s'; set TMPDIR to another folder",
                    folder_for_temporaries());
    session->control = map_control_block(errors, folder);
    *session->control =
        (ControlBlock){.version = PACKAGE_VERSION, .settings = *settings, .owner = getpid()};
}

Session session_join(ErrorContext *errors) {
    const char *folder = getenv(SESSION_VARIABLE);
    if (!folder) {
        ControlBlock *control = NEW(errors->arena, ControlBlock, 1);
        control->settings = (SessionSettings){ESTIMATE_BUDGET, DEFAULT_MAX_INSTRUCTIONS,
                                              .threads = threads_processor_count()};
        control->native_capability = DEFAULT_CAPABILITY;
        return (Session){.control = control, .gpu_section = "[gpu]\npreset = a100\n"};
    }
    Session session = {
        .folder = arena_format(errors->arena, "%s", folder),
        .control = map_control_block(errors, folder),
        .gpu_section = (const char *)file_read(errors->arena,
                                               arena_format(errors->arena, "%s/gpu.ini", folder))
                           .at};
    if (strcmp(session.control->version, PACKAGE_VERSION) != 0 || !session.gpu_section)
        error_raise(errors, (Span){0},
                    "this runtime, version %s, does not belong to the warploom that started it",
                    PACKAGE_VERSION);
    return session;
}

void session_end(Session *session) {
    if (session->control)
        munmap(session->control, sizeof(ControlBlock));
    if (session->folder)
        folder_remove(session->folder);
    janitor_dismiss(&session->janitor);
    *session = (Session){0};
}

void session_refuse(const Session *session, const char *reason) {
    ControlBlock *control = session->control;
    if (!atomic_exchange(&control->has_refused, true) &&
        !file_is_same("/proc/self/fd/2", phrase("/proc/%d/fd/2", (int)control->owner).text))
        snprintf(control->hidden_reason, sizeof control->hidden_reason, "%s", reason);
}

bool session_add_record(const Session *session, const LaunchRecord *record) {
    json_t *row = json_pack(
        "[I, o, s, i, o, b, b, f, f, o, o, o, s, b, o?]", (json_int_t)record->number,
        json_of_text(record->kernel), record->shape, record->outcome, json_of_text(record->message),
        record->has_clock, record->is_estimated, record->microseconds, record->occupancy,
        json_of_text(record->bottleneck), json_of_text(record->line),
        json_of_text(record->line_text), record->scenario, record->is_saved, record->report);
    char *text = session->folder ? json_dumps(row, JSON_COMPACT) : NULL, path[PATH_MAX];
    json_decref(row);
    if (!text)
        return !session->folder;
    snprintf(path, sizeof path, "%s/launches", session->folder);
    /* One write to a file that appends, so that the lines of two processes never mix. */
    size_t size = strlen(text) + 1;
    text[size - 1] = '\n';
    int file = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
    bool is_written = file >= 0 && write(file, text, size) == (ssize_t)size;
    if (file >= 0)
        close(file);
    free(text);
    return is_written;
}

void session_read_records(Arena *arena, const Session *session,
                          void (*visit)(void *context, const LaunchRecord *record), void *context) {
    FILE *file = fopen(arena_format(arena, "%s/launches", session->folder), "r");
    char *line = NULL;
    for (size_t room = 0; file && getline(&line, &room, file) > 0;) {
        json_t *row = json_loads(line, 0, NULL);
        LaunchRecord record = {0};
        json_int_t number = 0;
        int outcome = 0, has_clock = 0, is_estimated = 0, is_saved = 0;
        if (json_unpack(row, "[I, s, s, i, s, b, b, F, F, s, s, s, s, b, o]", &number,
                        &record.kernel, &record.shape, &outcome, &record.message, &has_clock,
                        &is_estimated, &record.microseconds, &record.occupancy, &record.bottleneck,
                        &record.line, &record.line_text, &record.scenario, &is_saved,
                        &record.report) == 0) {
            record.number = number;
            record.outcome = (Outcome)outcome;
            record.has_clock = has_clock;
            record.is_estimated = is_estimated;
            record.is_saved = is_saved;
            visit(context, &record);
        }
        json_decref(row);
    }
    free(line);
    if (file)
        fclose(file);
}
