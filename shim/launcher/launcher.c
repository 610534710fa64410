/*
 * The `shimux` executable where a C compiler is at hand: a call to a running server without starting Python.
 *
 * It finds the socket, sends the request and copies the answer to stdout and stderr. At anything else (another flag, a
 * doubtful socket, no server, a lost or silent server, a frame it does not know) it becomes the Python entry. If the
 * request has been sent by then, it passes on the connection, so nothing runs twice. The protocol is in
 * shimux_core/base/wire.py and the socket checks are those of shimux_core/base/sockets.py. The build defines the
 * constants that these two share.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#else
#include <sys/auxv.h>
#endif

#include "early_start.h"

/* What is kept to resume a request may have to fit into the arguments of the Python entry. */
#define MAX_RESUME_BYTES 32768

extern char **environ;

static char python[PATH_MAX + 16], script[PATH_MAX + 16];
static const char *python_flags = "-P", *program, *state = "fresh";
static struct sockaddr_un address = {.sun_family = AF_UNIX};
static char **words;
static int is_tmux, opens_session;
static long began;
static char frame[HEADER_BYTES + OUTPUT_CHUNK_BYTES];
static size_t received;
static const int tmux_signals[] = {SIGTERM, SIGHUP, SIGINT, SIGQUIT, SIGTSTP, 0};

static _Noreturn void fail(const char *what, const char *subject) {
    dprintf(2, "%s%s%s: %s\n", is_tmux ? "" : "shimux: ", what, subject, strerror(errno));
    _exit(1);
}

static void *allocate(size_t size) {
    void *memory = calloc(1, size);
    if (!memory) fail("cannot allocate memory", "");
    return memory;
}

static size_t count(char **list) {
    size_t n = 0;
    while (list[n]) n++;
    return n;
}

static int starts_with(const char *text, const char *prefix) { return !strncmp(text, prefix, strlen(prefix)); }

static const char *last_part(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static const char *variable(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

/* The interpreter is the virtual environment's, or else the one that the installer wrote into the Python entry. */
static void find_installation(const char *argv0) {
    static char directory[PATH_MAX];
#ifdef __APPLE__
    static char run_as[PATH_MAX];
    uint32_t size = sizeof run_as;
    _NSGetExecutablePath(run_as, &size);
    int found = 0;
#else
    const char *run_as = (const char *)getauxval(AT_EXECFN);
    int found = readlink("/proc/self/exe", directory, sizeof directory - 1) > 0;
#endif
    if (!found && !realpath(run_as, directory)) fail("cannot find ", run_as);
    program = strcmp(last_part(run_as), last_part(argv0)) ? argv0 : run_as;
    *strrchr(directory, '/') = '\0';
    strcpy(stpcpy(script, directory), "/shimux-python");
    strcpy(stpcpy(python, directory), "/../pyvenv.cfg");
    if (!access(python, F_OK)) {
        strcpy(stpcpy(python, directory), "/python");
        python_flags = "-EP";
        return;
    }
    int fd = open(script, O_RDONLY);
    ssize_t got = fd < 0 ? -1 : pread(fd, python, sizeof python - 1, strlen("#!"));
    if (got < 0) fail("cannot read ", script);
    close(fd);
    python[got] = '\0';
    python[strcspn(python, "\n")] = '\0';
}

static long milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* `connection` is -1 if nothing has been sent. What has come of a frame is passed on: in a file, if it is long. */
static _Noreturn void become_python(int connection, int silent_seconds) {
    static char unread[2 * MAX_RESUME_BYTES + 1];
    char fd[16], progress[64];
    snprintf(fd, sizeof fd, "%d", connection);
    snprintf(progress, sizeof progress, "%s:%ld:%d", state, milliseconds() - began, silent_seconds);
    if (received > MAX_RESUME_BYTES) {
        FILE *file = tmpfile();
        if (!file || !fwrite(frame, received, 1, file) || fflush(file)) fail("cannot write a temporary file", "");
        snprintf(unread, sizeof unread, "@%d", dup(fileno(file)));
    } else {
        for (size_t i = 0; i < received; i++) snprintf(unread + 2 * i, 3, "%02x", (unsigned char)frame[i]);
    }
    const char *path = connection < 0 ? "" : address.sun_path;
    const char *fixed[] = {python, python_flags, script, "--from-launcher", path, progress, fd, unread, program};
    size_t rest = (count(words) + 1) * sizeof *words;
    char *argv = allocate(sizeof fixed + rest);
    memcpy(argv, fixed, sizeof fixed);
    memcpy(argv + sizeof fixed, words, rest);
    /* Python's start has no handlers, and Ctrl-C would print a traceback. The entry lets them through when ready. */
    sigset_t held;
    sigemptyset(&held);
    sigaddset(&held, SIGINT);
    for (const int *number = tmux_signals; is_tmux && *number; number++) sigaddset(&held, *number);
    sigprocmask(SIG_BLOCK, &held, NULL);
    execv(python, (char **)argv);
    fail("cannot run ", python);
}

/* The functions from here to `reach_server` return 0 for "leave it to Python". */

static int use_path(const char *path, size_t length) {
    if (!length || length >= sizeof address.sun_path) return 0;
    memcpy(address.sun_path, path, length);
    return 1;
}

static int use_label(const char *label) {
    char root[PATH_MAX];
    const char *tmpdir = variable("TMUX_TMPDIR"), *owner = strcmp(label, "default") ? "tmux" : "shimux";
    if (!*label || *label == '.' || strchr(label, '/') || !realpath(tmpdir ? tmpdir : "/tmp", root)) return 0;
    int length = snprintf(address.sun_path, sizeof address.sun_path, "%s/%s-%u/%s", root, owner, getuid(), label);
    return length < (int)sizeof address.sun_path;
}

static int choose_tmux_socket(void) {
    const char *path = NULL, *label = NULL;
    char **word = words;
    int may_start = 1;
    for (; *word && **word == '-' && strcmp(*word, "--"); word++) {
        const char *letter = *word + 1 + strspn(*word + 1, "2lNqu");
        if (memchr(*word, 'N', (size_t)(letter - *word))) may_start = 0;
        if (!(*word)[1] || (*letter && !strchr("fLST", *letter))) return 0;
        if (!*letter) continue;
        const char *value = letter[1] ? letter + 1 : *++word;
        if (!value) return 0;
        if (*letter == 'S') path = value;
        if (*letter == 'L') label = value;
    }
    opens_session = may_start && (!*word || !strcmp(*word, "new-session") || !strcmp(*word, "new"));
    if (path) return use_path(path, strlen(path));
    if (label && !strcmp(label, "default")) return 0; /* It may mean a real tmux's server. */
    if (!label && (path = variable("TMUX"))) return use_path(path, strcspn(path, ","));
    return use_label(label ? label : "default");
}

static int choose_native_socket(void) {
    const char *path = NULL, *label = variable("SHIMUX_INSTANCE");
    char **word = words;
    for (; *word && **word == '-' && strcmp(*word, "--"); word++) {
        if (!strcmp(*word, "--socket") && word[1]) path = *++word;
        else if (!strcmp(*word, "--instance") && word[1]) label = *++word;
        else if (strcmp(*word, "--json")) return 0;
    }
    opens_session = *word && (!strcmp(*word, "run") || !strcmp(*word, "new"));
    if (!path && !label) path = variable("SHIMUX_SOCKET");
    return path ? use_path(path, strlen(path)) : use_label(label ? label : "default");
}

static int directory_is_safe(void) {
    char directory[sizeof address.sun_path];
    struct stat status;
    char *slash = strrchr(strcpy(directory, address.sun_path), '/');
    if (!slash) return 1;
    while (slash > directory && slash[-1] == '/') slash--;
    *slash = '\0';
    if (!starts_with(last_part(directory), "tmux-") && !starts_with(last_part(directory), "shimux-")) return 1;
    return !lstat(directory, &status) && S_ISDIR(status.st_mode) && status.st_uid == getuid() &&
           !(status.st_mode & UNSAFE_MODE);
}

static int peer_is_our_server(int fd) {
    struct {
        struct sockaddr_un address;
        char end;
    } peer = {0};
    socklen_t size = sizeof peer.address;
    if (getpeername(fd, (struct sockaddr *)&peer.address, &size)) return 0;
    if (!starts_with(last_part(peer.address.sun_path), BOUND_PREFIX)) return 0;
#ifdef __APPLE__
    uid_t uid;
    gid_t gid;
    return !getpeereid(fd, &uid, &gid) && uid == geteuid();
#else
    struct ucred credentials;
    size = sizeof credentials;
    return !getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &credentials, &size) && credentials.uid == geteuid();
#endif
}

static int reach_server(void) {
    int fd = socket(AF_UNIX, SOCK_STREAM, 0);
    /* A lower number is that of a closed stdin, stdout or stderr. */
    if (fd > 2 && !connect(fd, (struct sockaddr *)&address, sizeof address) && peer_is_our_server(fd)) return fd;
    close(fd);
    return 0;
}

/* Whether a server is wanted is for Python to decide. Where that is likely, one begins to load now. */
static _Noreturn void do_without_server(void) {
    char *command[] = {python, (char *)python_flags, SERVER_ARGUMENTS, NULL};
    int channel = opens_session && !variable("SHIMUX_PORTABLE") ? start_early(command) : -1;
    *address.sun_path = '\0';
    become_python(channel, 0);
}

/* Where the server cannot read them in /proc: the line of shimux_core/base/process_settings.py, after a "=". */
static char *process_settings(void) {
    static char line[64 * (RLIM_NLIMITS + 1)];
#ifdef __linux__
    if (!variable("SHIMUX_PORTABLE")) return NULL;
#endif
    mode_t mask = umask(0);
    umask(mask);
    int length = snprintf(line, sizeof line, "=%d %d", (int)mask, getpriority(PRIO_PROCESS, 0));
    struct rlimit limit;
    for (int i = 0; i < RLIM_NLIMITS; i++)
        if (!getrlimit(i, &limit))
            length += snprintf(line + length, sizeof line - (size_t)length, " %d %lld %lld", i,
                               (long long)limit.rlim_cur, (long long)limit.rlim_max);
    return line;
}

static char *make_hello(size_t *size) {
    char pid[24], argc[24], cwd[PATH_MAX], terminals[3] = "";
    snprintf(pid, sizeof pid, "%d", (int)getpid());
    snprintf(argc, sizeof argc, "%zu", count(words));
    if (isatty(0)) strcat(terminals, "i");
    if (isatty(1)) strcat(terminals, "o");
    if (!getcwd(cwd, sizeof cwd)) become_python(-1, 0);
    const char *fixed[] = {MAGIC, PROTOCOL, VERSION, is_tmux ? "tmux" : "shimux", pid, terminals, cwd, program,
                           SERVER_COMMAND_WORDS, python, python_flags, SERVER_ARGUMENTS, argc, NULL};
    char *settings[] = {process_settings(), NULL};
    char **lists[] = {(char **)fixed, words, environ, settings};
    size_t length = 0;
    for (int i = 0; i < 4; i++)
        for (char **word = lists[i]; *word; word++) length += strlen(*word) + 1;
    char *hello = allocate(*size = HEADER_BYTES + length), *end = hello + HEADER_BYTES;
    hello[0] = HELLO;
    for (int i = 1; i < HEADER_BYTES; i++) hello[i] = (char)(length >> 8 * (HEADER_BYTES - 1 - i));
    for (int i = 0; i < 4; i++)
        for (char **word = lists[i]; *word; word++) end = stpcpy(end, *word) + 1;
    return hello;
}

static int write_all(int fd, const char *data, size_t size) {
    while (size) {
        ssize_t written = write(fd, data, size);
        if (written >= 0) data += written, size -= (size_t)written;
        else if (errno == EAGAIN) poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR) return 0;
    }
    return 1;
}

/* Reads until `frame` has that size. The Python entry knows what to do about a server that is lost or silent. */
static void receive(int connection, size_t size) {
    while (received < size) {
        ssize_t got = read(connection, frame + received, size - received);
        if (got > 0) received += (size_t)got;
        else if (got && errno == EAGAIN) become_python(connection, SILENT_SECONDS);
        else if (!got || errno != EINTR) received = 0, become_python(connection, 0);
    }
}

static void print(int fd, const char *data, size_t size) {
    if (write_all(fd, data, size) || (errno == EPIPE && is_tmux)) return;
    if (errno == EPIPE) {
        signal(SIGPIPE, SIG_DFL);
        raise(SIGPIPE);
    }
    fail("cannot write the output", "");
}

static void keep_for_resuming(const char *payload, size_t size) {
    static char text[MAX_RESUME_BYTES + 1], *list[MAX_RESUME_BYTES + 1];
    size_t n = 0;
    memcpy(text, payload, size);
    for (size_t at = 0; at < size; at += strlen(text + at) + 1) list[n++] = text + at;
    list[n] = NULL;
    words = list;
    state = "resumable";
}

static size_t big_endian(const void *bytes) {
    const unsigned char *at = bytes;
    return (size_t)at[0] << 24 | at[1] << 16 | at[2] << 8 | at[3];
}

static int converse(int connection) {
    char *payload = frame + HEADER_BYTES;
    for (;; received = 0) {
        receive(connection, HEADER_BYTES);
        size_t size = big_endian(frame + 1);
        int kind = frame[0], prints = kind == OUT || kind == ERR;
        int known = prints || kind == EXIT || kind == BEGIN || kind == ALIVE || kind == OUT_AND_RESUME ||
                    kind == ASK_PRINTED || (kind == RESUME && size <= MAX_RESUME_BYTES);
        if (!known || size > OUTPUT_CHUNK_BYTES) become_python(connection, 0);
        receive(connection, HEADER_BYTES + size);
        if (kind == EXIT) return (unsigned char)payload[0];
        if (kind == ASK_PRINTED) write_all(connection, (char[HEADER_BYTES]){ANSWER}, HEADER_BYTES);
        if (kind == RESUME) keep_for_resuming(payload, size);
        if (kind == OUT_AND_RESUME) {
            size_t length = big_endian(payload);
            if (length > MAX_RESUME_BYTES || 4 + length > size) become_python(connection, 0);
            keep_for_resuming(payload + 4, length);
            print(1, payload + 4 + length, size - 4 - length);
        }
        if (kind == BEGIN || (prints && !strcmp(state, "fresh"))) state = "begun";
        if (prints) print(kind == OUT ? 1 : 2, payload, size);
    }
}

/* As in shimux/client/signals.py. */
static void take_as_tmux(int number) {
    if (number == SIGTERM || number == SIGHUP) _exit(0);
}

int main(int argc, char **argv) {
    if (argc < 1) return 1;
    const char *name = last_part(argv[0]);
    is_tmux = starts_with(name + (*name == '-'), "tmux");
    words = argv + 1;
    began = milliseconds();
    /* Libraries ask this before most of what they do. */
    if (is_tmux && argc == 2 && !strcmp(argv[1], "-V") && !variable("SHIMUX_TMUX_VERSION"))
        return !write_all(1, "tmux " TMUX_VERSION "\n", strlen("tmux " TMUX_VERSION "\n"));
    /* These are for the server, and people send them to every process called tmux. */
    if (is_tmux) signal(SIGUSR1, SIG_IGN), signal(SIGUSR2, SIG_IGN);
    /* With `stty tostop`, it would stop a client that prints from the background. */
    if (is_tmux) signal(SIGTTOU, SIG_IGN);
    for (const int *number = tmux_signals; is_tmux && *number; number++) signal(*number, take_as_tmux);
    find_installation(argv[0]);
    if (!(is_tmux ? choose_tmux_socket() : choose_native_socket())) become_python(-1, 0);
    if (!directory_is_safe()) do_without_server();
    size_t size;
    char *hello = make_hello(&size);
    signal(SIGPIPE, SIG_IGN);
    int connection = reach_server();
    if (!connection) do_without_server();
    if (is_tmux) {
        write_all(connection, hello, size);
    } else {
        struct timeval silence = {SILENT_SECONDS, 0};
        setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &silence, sizeof silence);
        setsockopt(connection, SOL_SOCKET, SO_SNDTIMEO, &silence, sizeof silence);
        /* A server does nothing for part of a request. */
        if (write(connection, hello, size) != (ssize_t)size) close(connection), become_python(-1, 0);
    }
    return converse(connection);
}
