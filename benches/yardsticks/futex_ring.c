// futex_ring MEMBERS STEPS BYTES: the ring with no framework, as a limit for processes on one host.
// A coordinator starts each step and waits for all. Each member copies its neighbour's payload out
// of shared memory and writes its own. Prints steps per second.

#include <limits.h>
#include <linux/futex.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "stopwatch.h"

enum { WARMUP = 50, YIELDS = 8, CACHE_LINE = 64 };

typedef struct {
    _Alignas(CACHE_LINE) atomic_int count;
    atomic_int sleepers;
} Counter;

static struct {
    Counter begun, done;
    char payloads[];
} *shared;

static int members, last_step;
static size_t bytes;

static void await(Counter *counter, int target) {
    for (int tries = 0, seen; (seen = counter->count) < target; tries++) {
        // Most waits are shorter than a sleep and a wake-up.
        if (tries < YIELDS) {
            sched_yield();
            continue;
        }
        counter->sleepers++;
        syscall(SYS_futex, &counter->count, FUTEX_WAIT, seen, NULL);
        counter->sleepers--;
    }
}

static void advance(Counter *counter, int target) {
    if (++counter->count == target && counter->sleepers) {
        syscall(SYS_futex, &counter->count, FUTEX_WAKE, INT_MAX);
    }
}

// Each member has two, so that it can write one while its neighbour reads the other.
static char *payload(int id, int step) {
    return shared->payloads + (step % 2 * members + id) * bytes;
}

// Whether every payload that it read was of the step before.
static bool run_member(int id) {
    char *seen = malloc(bytes);
    bool fresh = true;
    for (int step = 1; step <= last_step; step++) {
        await(&shared->begun, step);
        memcpy(seen, payload((id + 1) % members, step - 1), bytes);
        fresh &= seen[step % bytes] == (char)(step - 1);
        memset(payload(id, step), step, bytes);
        advance(&shared->done, step * members);
    }
    free(seen);
    return fresh;
}

// Gives the steps per second.
static double coordinate(void) {
    double started = 0;
    for (int step = 1; step <= last_step; step++) {
        if (step == WARMUP + 1) started = seconds_now();
        advance(&shared->begun, step);
        await(&shared->done, step * members);
    }
    return (last_step - WARMUP) / (seconds_now() - started);
}

int main(int argc, char **argv) {
    if (argc != 4 || atoi(argv[1]) < 1 || atoi(argv[2]) < 1 || atol(argv[3]) < 1) {
        fputs("usage: futex_ring MEMBERS STEPS BYTES, each at least 1\n", stderr);
        return 2;
    }
    members = atoi(argv[1]);
    last_step = WARMUP + atoi(argv[2]);
    bytes = atol(argv[3]);
    size_t size = sizeof *shared + 2 * members * bytes;
    shared = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) {
        perror("mmap");
        return 1;
    }
    for (int id = 0; id < members; id++) {
        if (fork() == 0) return run_member(id) ? 0 : 1;
    }
    double rate = coordinate();
    for (int status; wait(&status) > 0;) {
        if (status) {
            fputs("a member read a stale payload\n", stderr);
            return 1;
        }
    }
    printf("%.0f steps/s\n", rate);
    return 0;
}
