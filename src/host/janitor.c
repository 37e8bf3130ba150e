/* The janitor is a shell, since a fork of ours would keep the visualizer's memory alive. It reads a
 * pipe that nobody writes, and has a process group of its own, which the terminal does not signal.
 */
#include "host/janitor.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

/* The program may outlive us, and add a file while the first rm is at work. */
static const char SCRIPT[] = "trap '' HUP INT QUIT TERM; read -r nothing; "
                             "rm -rf \"$FOLDER\" || { sleep 1; rm -rf \"$FOLDER\"; }";

static int spawn(pid_t *pid, const char *folder, int input) {
    char variable[sizeof "FOLDER=" + PATH_MAX];
    snprintf(variable, sizeof variable, "FOLDER=%s", folder);
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    int problem =
        posix_spawn(pid, "/bin/sh", &files, &attributes,
                    (char *[]){"sh", "-c", (char *)SCRIPT, NULL}, (char *[]){variable, NULL});
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return problem;
}

bool janitor_start(Janitor *janitor, const char *folder) {
    int ends[2];
    pid_t pid = 0;
    if (pipe(ends) != 0)
        return false;
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    int problem = spawn(&pid, folder, ends[0]);
    close(ends[0]);
    if (problem)
        close(ends[1]);
    else
        *janitor = (Janitor){.pid = pid, .lifeline = ends[1]};
    errno = problem;
    return !problem;
}

void janitor_dismiss(Janitor *janitor) {
    if (!janitor->pid)
        return;
    kill(janitor->pid, SIGKILL);
    waitpid(janitor->pid, NULL, 0);
    close(janitor->lifeline);
    *janitor = (Janitor){0};
}
