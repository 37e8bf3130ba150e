#include "host/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

extern char **environ;

enum { NANOSECONDS_BETWEEN_LOOKS = 5000000 };

static bool is_replaced(const char *variable, const char *const *replacements) {
    for (; *replacements; replacements++)
        if (strncmp(variable, *replacements, strcspn(*replacements, "=") + 1) == 0)
            return true;
    return false;
}

static char *const *environment_with(Arena *arena, const char *const *variables) {
    LIST(const char *) all = {0};
    for (char **variable = environ; *variable; variable++)
        if (!is_replaced(*variable, variables))
            *APPEND(arena, all) = *variable;
    do
        *APPEND(arena, all) = *variables;
    while (*variables++);
    return (char *const *)all.items;
}

static int start(Arena *arena, const Process *child, pid_t *pid) {
    char *const *environment = environment_with(arena, child->variables);
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&files);
    posix_spawnattr_init(&attributes);
    if (child->log) {
        posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
        posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, child->log,
                                         O_WRONLY | O_CREAT | O_TRUNC, 0666);
        posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
    }
    /* The child gets a process group, so that a signal also reaches the programs that it starts. */
    if (child->log && child->watcher.look)
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    int problem = posix_spawnp(pid, child->file, &files, &attributes,
                               (char *const *)child->arguments, environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return problem;
}

int process_run(Arena *arena, const Process *child) {
    pid_t pid = 0, ended = 0;
    int status = 0;
    if ((errno = start(arena, child, &pid)))
        return -1;
    while ((ended = waitpid(pid, &status, WNOHANG)) == 0) {
        int signal = child->watcher.look ? child->watcher.look(child->watcher.context) : 0;
        if (signal)
            kill(child->log ? -pid : pid, signal);
        nanosleep(&(struct timespec){0, NANOSECONDS_BETWEEN_LOOKS}, NULL);
    }
    if (ended < 0)
        return -1;
    return WIFSIGNALED(status) ? SIGNAL_STATUS + WTERMSIG(status) : WEXITSTATUS(status);
}
