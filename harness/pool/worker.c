#include "pool/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/bounds.h"
#include "base/turns.h"

enum {
    CHANNEL = 3,
    // A large kernel leaves memory behind that the allocator does not give back.
    RETIRE_BYTES = 384 * MEBIBYTE,
    SIGNAL_STACK_BYTES = 128 * 1024,
};

static bool send_all(int channel, const char *bytes, size_t size) {
    while (size > 0) {
        const ssize_t sent = send(channel, bytes, size, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return false;
        bytes += MAX(sent, 0);
        size -= (size_t)MAX(sent, 0);
    }
    return true;
}

static bool receive_all(int channel, char *bytes, size_t size) {
    while (size > 0) {
        const ssize_t received = recv(channel, bytes, size, 0);
        if (received == 0 || (received < 0 && errno != EINTR))
            return false;
        bytes += MAX(received, 0);
        size -= (size_t)MAX(received, 0);
    }
    return true;
}

// In one piece, so that the reader wakes once.
bool message_send(int channel, Header header, const char *text) {
    g_autoptr(GString) message = g_string_new_len((const char *)&header, sizeof header);
    g_string_append_len(message, text, (gssize)header.size);
    return send_all(channel, message->str, message->len);
}

bool message_receive(int channel, Header *header, GString *text) {
    return receive_all(channel, (char *)header, sizeof *header) &&
           receive_all(channel, g_string_set_size(text, header->size)->str, header->size);
}

typedef struct Memory {
    uint64_t own; // resident bytes that no file backs
    uint64_t data;
} Memory;

static Memory measure_memory(int statm) {
    enum { RESIDENT = 1, SHARED = 2, DATA = 5, FIELDS, TEXT_BYTES = 200 };
    char text[TEXT_BYTES] = "";
    uint64_t pages[FIELDS] = {0};
    char *at = text;
    const bool read = pread(statm, text, sizeof text - 1, 0) > 0;
    for (size_t i = 0; read && i < FIELDS; i++)
        pages[i] = g_ascii_strtoull(at, &at, 10);
    const uint64_t page = (uint64_t)sysconf(_SC_PAGESIZE);
    return (Memory){(pages[RESIDENT] - pages[SHARED]) * page, pages[DATA] * page};
}

static void limit_memory(uint64_t in_use, uint64_t mebibytes) {
    struct rlimit limit;
    getrlimit(RLIMIT_DATA, &limit);
    limit.rlim_cur =
        mebibytes ? MIN(in_use + mebibytes * MEBIBYTE, limit.rlim_max) : limit.rlim_max;
    setrlimit(RLIMIT_DATA, &limit);
}

// Where a fault means that the stack is used up.
static uintptr_t stack_end;

static void on_fault(int number, siginfo_t *info, G_GNUC_UNUSED void *context) {
    static const char words[] = STACK_OVERFLOWED ": is something nested very deeply?\n";
    const uintptr_t address = (uintptr_t)info->si_addr;
    if (MAX(address, stack_end) - MIN(address, stack_end) < MEBIBYTE ||
        turn_overflowed(info->si_addr))
        (void)!write(STDERR_FILENO, words, sizeof words - 1);
    (void)raise(number);
}

static void set_up_signals(void) {
    static char signal_stack[SIGNAL_STACK_BYTES];
    struct rlimit stack;
    getrlimit(RLIMIT_STACK, &stack);
    stack_end = (uintptr_t)__builtin_frame_address(0) - stack.rlim_cur;
    sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, NULL);
    const struct sigaction fault = {.sa_sigaction = on_fault,
                                    .sa_flags = SA_SIGINFO | SA_ONSTACK | (int)SA_RESETHAND};
    sigaction(SIGSEGV, &fault, NULL);
    static const int held_back[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (size_t i = 0; i < G_N_ELEMENTS(held_back); i++)
        (void)signal(held_back[i], SIG_DFL);
    // An alarm must end a worker, whatever karat was started with.
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    (void)signal(SIGALRM, SIG_DFL);
}

// A group of its own keeps Ctrl-C for the parent, which then ends the workers in good order.
static void leave_parent(const WorkerStart *start) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != start->parent)
        _exit(EXIT_FAILURE);
    const int channel = fcntl(start->channel, F_DUPFD, CHANNEL + 1);
    dup2(start->output, STDERR_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    dup3(channel, CHANNEL, O_CLOEXEC);
    closefrom(CHANNEL + 1);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setenv("TMPDIR", start->temporary, true);
    set_up_signals();
}

_Noreturn void worker_main(const WorkerStart *start) {
    leave_parent(start);
    const int statm = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    Memory memory = measure_memory(statm);
    const uint64_t inherited = memory.own;
    GString *request = g_string_new(NULL);
    GString *reply = g_string_new(NULL);
    for (Header header; message_receive(CHANNEL, &header, request);) {
        limit_memory(memory.data, header.memory_mebibytes);
        const bool usable = start->serve(start->data, request->str, g_string_truncate(reply, 0));
        limit_memory(0, 0);
        memory = measure_memory(statm);
        header = (Header){.size = reply->len,
                          .retires = !usable || memory.own > inherited + RETIRE_BYTES};
        if (!message_send(CHANNEL, header, reply->str))
            break;
    }
    _exit(EXIT_SUCCESS);
}
