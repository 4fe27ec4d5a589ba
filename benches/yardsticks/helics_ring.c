// helics_ring CORE MEMBERS STEPS BYTES: the ring on HELICS. In each step a member publishes BYTES
// and reads its neighbour's. Members are processes, or threads for the core "inproc". Prints steps
// per second.

#include <helics/helics.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "stopwatch.h"

enum { WARMUP = 50, SPARE_BYTES = 16, BROKER_START_US = 300000 };

static const char SHARED_CORE[] = "shared";
static const char *core_type;
static bool in_one_process;
static int members, steps, bytes;

static HelicsFederate create_federate(int id, HelicsError *error) {
    HelicsFederateInfo info = helicsCreateFederateInfo();
    helicsFederateInfoSetCoreTypeFromString(info, core_type, error);
    helicsFederateInfoSetCoreInitString(info, in_one_process ? "" : "--federates=1", error);
    if (in_one_process) helicsFederateInfoSetCoreName(info, SHARED_CORE, error);
    helicsFederateInfoSetTimeProperty(info, HELICS_PROPERTY_TIME_PERIOD, 1.0, error);
    char name[32];
    snprintf(name, sizeof name, "m%d", id);
    return helicsCreateValueFederate(name, info, error);
}

static void run_member(int id) {
    HelicsError error = helicsErrorInitialize();
    HelicsFederate federate = create_federate(id, &error);
    char key[32];
    snprintf(key, sizeof key, "v%d", id);
    HelicsPublication own =
        helicsFederateRegisterGlobalPublication(federate, key, HELICS_DATA_TYPE_RAW, "", &error);
    snprintf(key, sizeof key, "v%d", (id + 1) % members);
    HelicsInput neighbour = helicsFederateRegisterSubscription(federate, key, "", &error);
    helicsFederateEnterExecutingMode(federate, &error);

    char *sent = calloc(bytes, 1), *received = malloc(bytes + SPARE_BYTES);
    double started = 0;
    int stale = 0;
    for (int step = 1; step <= WARMUP + steps && !error.error_code; step++) {
        if (step == WARMUP + 1) started = seconds_now();
        memcpy(sent, &step, sizeof step);
        helicsPublicationPublishBytes(own, sent, bytes, &error);
        helicsFederateRequestTime(federate, step, &error);
        int size;
        helicsInputGetBytes(neighbour, received, bytes + SPARE_BYTES, &size, &error);
        stale += memcmp(received, &step, sizeof step) != 0;
    }
    if (error.error_code) {
        fprintf(stderr, "member %d: %s\n", id, error.message);
        exit(1);
    }
    if (id == 0) {
        double rate = steps / (seconds_now() - started);
        printf("%.0f steps/s (%d reads of another step)\n", rate, stale);
        fflush(stdout);
    }
    helicsFederateFinalize(federate, &error);
    free(sent);
    free(received);
}

static void *member_thread(void *id) {
    run_member((intptr_t)id);
    return NULL;
}

static void run_threads(const char *options) {
    HelicsError error = helicsErrorInitialize();
    helicsCreateBroker(core_type, "", options, &error);
    helicsCreateCore(core_type, SHARED_CORE, options, &error);
    pthread_t threads[members];
    for (intptr_t id = 0; id < members; id++) {
        pthread_create(&threads[id], NULL, member_thread, (void *)id);
    }
    for (int id = 0; id < members; id++) pthread_join(threads[id], NULL);
}

static void run_processes(const char *options) {
    // The broker starts threads, so the members are forked before it and wait for it.
    for (int id = 0; id < members; id++) {
        if (fork() == 0) {
            usleep(BROKER_START_US);
            run_member(id);
            helicsCloseLibrary();
            exit(0);
        }
    }
    HelicsError error = helicsErrorInitialize();
    helicsCreateBroker(core_type, "", options, &error);
    while (wait(NULL) > 0) continue;
}

int main(int argc, char **argv) {
    // A payload starts with the number of its step.
    if (argc != 5 || atoi(argv[2]) < 1 || atoi(argv[3]) < 1 || atoi(argv[4]) < (int)sizeof(int)) {
        fputs("usage: helics_ring CORE MEMBERS STEPS BYTES, with at least 4 bytes\n", stderr);
        return 2;
    }
    core_type = argv[1];
    in_one_process = strcmp(core_type, "inproc") == 0;
    members = atoi(argv[2]);
    steps = atoi(argv[3]);
    bytes = atoi(argv[4]);
    char options[32];
    snprintf(options, sizeof options, "--federates=%d", members);
    if (in_one_process) {
        run_threads(options);
    } else {
        run_processes(options);
    }
    helicsCloseLibrary();
    return 0;
}
