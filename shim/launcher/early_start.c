/*
 * Starts a first server before the Python client has loaded, so that the two load side by side.
 *
 * This is `_become_keeper` of shimux_core/keeper/launch.py, up to the point where that runs the keeper. The detached
 * process then waits for the client to send the keeper's command. If the client hangs up instead, as when it has found
 * a server after all, both processes end. Until there is a keeper, the server can only import its modules.
 */
#define _GNU_SOURCE
#include "early_start.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#if defined(__linux__) && defined(SYS_close_range)

/* Gives the descriptor that number, which must be free unless it has it already. */
static void move(int fd, int number) {
    if (fd == number) return;
    if (dup2(fd, number) < 0) _exit(1);
    close(fd);
}

/* Nothing of the caller may reach the programs, or be kept open by them. */
static void leave_the_caller(int starter) {
    sigset_t none;
    struct rlimit tag;
    for (int number = 1; number < NSIG; number++) signal(number, SIG_DFL);
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    if (getrlimit(RLIMIT_LOCKS, &tag) || chdir("/")) _exit(1);
    tag.rlim_cur = tag.rlim_max;
    setrlimit(RLIMIT_LOCKS, &tag);
    move(starter, STARTER_FD);
    syscall(SYS_close_range, 0, STARTER_FD - 1, 0);
    syscall(SYS_close_range, STARTER_FD + 1, ~0U, 0);
    for (int fd = 0; fd < STARTER_FD; fd++)
        if (open("/dev/null", O_RDWR) != fd) _exit(1);
}

static pid_t start_server(char *const command[]) {
    int log[2], link[2];
    pid_t pid;
    posix_spawn_file_actions_t actions;
    if (pipe(log) || log[0] != LOG_READER_FD || log[1] != LOG_WRITER_FD) _exit(1);
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, link)) _exit(1);
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, LOG_WRITER_FD, 2);
    posix_spawn_file_actions_adddup2(&actions, link[1], LINK_FD);
    for (int fd = STARTER_FD; fd <= LOG_WRITER_FD; fd++) posix_spawn_file_actions_addclose(&actions, fd);
    if (posix_spawn(&pid, command[0], &actions, NULL, command, environ)) pid = 0;
    close(link[1]);
    move(link[0], LINK_FD);
    return pid;
}

static int receive(void *data, size_t size) { return recv(STARTER_FD, data, size, MSG_WAITALL) == (ssize_t)size; }

/* The command comes as its size and then its words, each ended by a NUL. The server's pid is added to them. */
static void run_keeper(pid_t server) {
    uint32_t size;
    char pid[24];
    if (!receive(&size, sizeof size)) return;
    char *text = calloc(1, (size_t)size + 1), **argv = calloc((size_t)size + 2, sizeof *argv), **word = argv;
    if (!text || !argv || !receive(text, size)) return;
    for (size_t at = 0; at < size; at += strlen(text + at) + 1) *word++ = text + at;
    snprintf(*word = pid, sizeof pid, "%d", (int)server);
    execv(argv[0], argv);
}

int start_early(char *const server_command[]) {
    int channel[2];
    if (syscall(SYS_close_range, ~0U, ~0U, 0) || socketpair(AF_UNIX, SOCK_STREAM, 0, channel)) return -1;
    /* A lower number is that of a closed stdin, stdout or stderr. */
    pid_t child = channel[0] > 2 ? fork() : -1;
    if (!child) {
        if (setsid() < 0 || fork()) _exit(0);
        leave_the_caller(channel[1]);
        pid_t server = start_server(server_command);
        run_keeper(server);
        if (server && !kill(server, SIGKILL)) waitpid(server, NULL, 0);
        _exit(0);
    }
    close(channel[1]);
    if (child < 0) return close(channel[0]), -1;
    waitpid(child, NULL, 0);
    return channel[0];
}

#else

int start_early(char *const server_command[]) { return (void)server_command, -1; }

#endif
