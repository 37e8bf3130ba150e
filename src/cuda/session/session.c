#include "cuda/session/session.h"

#include "host/threads.h"
#include "report/report.h"
#include "toolkit/nvcc.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static Board *map_board(Loader *loader, const char *folder) {
    int file =
        open(formatted(loader->arena, "%s/board", folder), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    int problem = file < 0 ? errno : posix_fallocate(file, 0, sizeof(Board));
    Board *board = problem ? MAP_FAILED
                           : mmap(NULL, sizeof(Board), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    problem = problem ? problem : errno;
    if (file >= 0)
        close(file);
    if (board == MAP_FAILED)
        fail(loader, (Span){0}, "cannot use the folder '%s': %s", folder, strerror(problem));
    return board;
}

void session_create(Loader *loader, Session *session, const SessionSettings *settings,
                    const char *machine_text) {
    char *folder = formatted(loader->arena, "%s/warploom-XXXXXX", temporary_folder());
    if (!mkdtemp(folder))
        fail(loader, (Span){0}, "cannot make a folder in '%s': %s; set TMPDIR to another",
             temporary_folder(), strerror(errno));
    *session = (Session){.folder = folder, .machine_text = machine_text};
    if (!janitor_start(&session->janitor, folder))
        fail(loader, (Span){0}, "cannot start a process: %s", strerror(errno));
    FILE *file = fopen(formatted(loader->arena, "%s/gpu.ini", folder), "w");
    if (!file || (fputs(machine_text, file) < 0) + (fclose(file) != 0))
        fail(loader, (Span){0}, "cannot write in '%s'; set TMPDIR to another folder",
             temporary_folder());
    session->board = map_board(loader, folder);
    *session->board = (Board){.version = PACKAGE_VERSION, .settings = *settings, .owner = getpid()};
}

Session session_join(Loader *loader) {
    const char *folder = getenv(SESSION_VARIABLE);
    if (!folder) {
        Board *board = NEW(loader->arena, Board, 1);
        board->settings = (SessionSettings){ESTIMATE_BUDGET, DEFAULT_MAX_INSTRUCTIONS,
                                            .threads = processor_count()};
        board->native_chip = USUAL_CAPABILITY;
        return (Session){.board = board, .machine_text = "[gpu]\npreset = a100\n"};
    }
    Session session = {
        .folder = formatted(loader->arena, "%s", folder),
        .board = map_board(loader, folder),
        .machine_text =
            (const char *)file_read(loader->arena, formatted(loader->arena, "%s/gpu.ini", folder))
                .at};
    if (strcmp(session.board->version, PACKAGE_VERSION) != 0 || !session.machine_text)
        fail(loader, (Span){0},
             "this runtime, version %s, does not belong to the warploom that started it",
             PACKAGE_VERSION);
    return session;
}

void session_end(Session *session) {
    if (session->board)
        munmap(session->board, sizeof(Board));
    if (session->folder)
        folder_remove(session->folder);
    janitor_dismiss(&session->janitor);
    *session = (Session){0};
}

void session_refuse(const Session *session, const char *reason) {
    Board *board = session->board;
    if (!atomic_exchange(&board->has_refused, true) &&
        !same_file("/proc/self/fd/2", phrase("/proc/%d/fd/2", (int)board->owner).text))
        snprintf(board->unheard, sizeof board->unheard, "%s", reason);
}

bool session_add(const Session *session, const LaunchRecord *record) {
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

void session_read(Arena *arena, const Session *session,
                  void (*visit)(void *context, const LaunchRecord *record), void *context) {
    FILE *file = fopen(formatted(arena, "%s/launches", session->folder), "r");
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
