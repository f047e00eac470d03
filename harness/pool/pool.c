#include "pool/pool.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "pool/worker.h"

enum {
    OUTPUT_KEPT = 64 * 1024,
    // Also bounds the wait for a signal that comes just before the poll.
    POLL_MILLISECONDS = 200,
};

static const int held_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
static volatile sig_atomic_t interruption;

typedef struct Worker {
    pid_t pid; // 0 if there is no process
    int channel;
    int output;
    bool busy;
    const void *tag;
    gint64 started;
    gint64 deadline;
} Worker;

struct Pool {
    uint32_t size;
    Worker *workers;
    Serve serve;
    void *data;
    char *temporary; // made by the first worker that needs it
    struct sigaction saved[G_N_ELEMENTS(held_signals)];
};

static void hold_signal(int number) {
    interruption = number;
}

bool pool_interrupted(void) {
    return interruption != 0;
}

Pool *pool_new(uint32_t size, Serve serve, void *data) {
    g_autofree char *unique = g_uuid_string_random();
    g_autofree char *name = g_strconcat("karat-", unique, NULL);
    g_autofree char *folder = g_canonicalize_filename(g_get_tmp_dir(), NULL);
    Pool *pool = g_new(Pool, 1);
    *pool = (Pool){size, g_new0(Worker, size), serve, data,
                   .temporary = g_build_filename(folder, name, NULL)};
    for (size_t i = 0; i < G_N_ELEMENTS(held_signals); i++) {
        sigaction(held_signals[i], NULL, &pool->saved[i]);
        if (pool->saved[i].sa_handler != SIG_IGN)
            sigaction(held_signals[i],
                      &(struct sigaction){.sa_handler = hold_signal, .sa_flags = SA_RESTART}, NULL);
    }
    return pool;
}

// Returns its wait status. Its compilers die with it.
static int end_process(Worker *worker) {
    int status = 0;
    kill(worker->pid, SIGKILL);
    while (waitpid(worker->pid, &status, 0) < 0 && errno == EINTR) {
    }
    close(worker->channel);
    worker->pid = 0;
    return status;
}

static void stop(Worker *worker) {
    if (worker->pid == 0)
        return;
    end_process(worker);
    close(worker->output);
}

void pool_free(Pool *pool) {
    for (uint32_t i = 0; i < pool->size; i++)
        if (pool->workers[i].pid != 0)
            kill(pool->workers[i].pid, SIGKILL); // all at once, since each takes a while to die
    for (uint32_t i = 0; i < pool->size; i++)
        stop(&pool->workers[i]);
    folder_remove(pool->temporary);
    for (size_t i = 0; i < G_N_ELEMENTS(held_signals); i++)
        sigaction(held_signals[i], &pool->saved[i], NULL);
    g_free(pool->temporary);
    g_free(pool->workers);
    g_free(pool);
    if (interruption) {
        fflush(NULL);
        (void)raise(interruption);
    }
}

static bool start(const Pool *pool, Worker *worker, GError **error) {
    int ends[2] = {-1, -1};
    const pid_t parent = getpid();
    const int output = memfd_create("karat-worker", MFD_CLOEXEC);
    fflush(NULL);
    const bool ready = output >= 0 && fcntl(output, F_SETFL, O_APPEND) == 0 &&
                       socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0;
    const pid_t pid = ready ? fork() : -1;
    if (pid == 0)
        worker_main(
            &(WorkerStart){parent, ends[1], output, pool->temporary, pool->serve, pool->data});
    if (pid < 0)
        error_set(error, ERROR_MACHINE, "cannot start a worker: %s", g_strerror(errno));
    const int unused[] = {ends[1], pid < 0 ? ends[0] : -1, pid < 0 ? output : -1};
    for (size_t i = 0; i < G_N_ELEMENTS(unused); i++)
        if (unused[i] >= 0)
            close(unused[i]);
    *worker = (Worker){.pid = MAX(pid, 0), .channel = ends[0], .output = output};
    return pid > 0;
}

static bool assign(Pool *pool, uint32_t number, const PoolClient *client, GError **error) {
    Worker *worker = &pool->workers[number];
    Task task = {0};
    if (worker->busy || !client->next(client->data, number, &task))
        return true;
    g_autofree char *request = task.request;
    const Header header = {.size = strlen(request), .memory_mebibytes = task.memory_mebibytes};
    if (task.needs_new_worker)
        stop(worker);
    // One that died while it waited has failed no task.
    if (worker->pid == 0 || ftruncate(worker->output, 0) != 0 ||
        !message_send(worker->channel, header, request)) {
        stop(worker);
        if (!start(pool, worker, error))
            return false;
        message_send(worker->channel, header, request);
    }
    worker->busy = true;
    worker->tag = task.tag;
    worker->started = g_get_monotonic_time();
    worker->deadline = worker->started + (gint64)(task.timeout_seconds * G_USEC_PER_SEC);
    return true;
}

static TaskEnd release(Worker *worker) {
    worker->busy = false;
    return (TaskEnd){.tag = worker->tag,
                     .seconds =
                         (double)(g_get_monotonic_time() - worker->started) / G_USEC_PER_SEC};
}

static void end_worker(Worker *worker, bool timed_out, const PoolClient *client) {
    TaskEnd end = release(worker);
    const int status = end_process(worker);
    end.end = timed_out             ? PROCESS_TIMED_OUT
              : WIFSIGNALED(status) ? PROCESS_SIGNALED
                                    : PROCESS_EXITED;
    end.code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
    g_autofree char *output = g_malloc0(OUTPUT_KEPT + 1);
    const off_t size = lseek(worker->output, 0, SEEK_END);
    (void)!pread(worker->output, output, OUTPUT_KEPT, MAX(size - OUTPUT_KEPT, 0));
    close(worker->output);
    end.output = output;
    client->done(client->data, &end);
}

static bool collect(Pool *pool, uint32_t number, const PoolClient *client, GError **error) {
    Worker *worker = &pool->workers[number];
    g_autoptr(GString) reply = g_string_new(NULL);
    Header header;
    if (!message_receive(worker->channel, &header, reply)) {
        end_worker(worker, false, client);
        return true;
    }
    TaskEnd end = release(worker);
    end.reply = reply;
    if (header.retires)
        stop(worker);
    const bool assigned = client->in_step || assign(pool, number, client, error);
    client->done(client->data, &end);
    return assigned;
}

// Returns how long to wait, or -1 if no worker is busy.
static int prepare_poll(const Pool *pool, struct pollfd *waits) {
    gint64 soonest = G_MAXINT64;
    for (uint32_t i = 0; i < pool->size; i++) {
        const Worker *worker = &pool->workers[i];
        waits[i] = (struct pollfd){.fd = worker->busy ? worker->channel : -1, .events = POLLIN};
        soonest = worker->busy ? MIN(soonest, worker->deadline) : soonest;
    }
    const gint64 left = (soonest - g_get_monotonic_time()) / 1000 + 1;
    return soonest == G_MAXINT64 ? -1 : (int)CLAMP(left, 0, POLL_MILLISECONDS);
}

bool pool_run(Pool *pool, const PoolClient *client, GError **error) {
    g_autofree struct pollfd *waits = g_new(struct pollfd, pool->size);
    while (!interruption) {
        for (uint32_t i = 0; i < pool->size; i++)
            if (!assign(pool, i, client, error))
                return false;
        const int wait = prepare_poll(pool, waits);
        if (wait < 0)
            break;
        // Taken before the poll, so that a parent that was slow times nobody out.
        const gint64 now = g_get_monotonic_time();
        if (poll(waits, pool->size, wait) < 0)
            continue;
        for (uint32_t i = 0; i < pool->size; i++) {
            if (waits[i].revents && !collect(pool, i, client, error))
                return false;
            if (!waits[i].revents && waits[i].fd >= 0 && now > pool->workers[i].deadline)
                end_worker(&pool->workers[i], true, client);
        }
    }
    return true;
}
