// Small modules, chosen by the parameter `role`. This is both C99 and C++.

#define _POSIX_C_SOURCE 200809L
#include <signal.h>

#include "expect.h"

static FussLink *fuss;

static int phase_is(const char *name) {
    const char *open;
    OK(fuss_phase(fuss, &open));
    return strcmp(open, name) == 0;
}

// Passes on what it is given, with all that it knows of the phase.
static void echo(void) {
    const char *json;
    OK(fuss_parameters(fuss, &json));
    EXPECT(strcmp(json, "{\"role\":\"echo\"}") == 0);
    OK(fuss_join_before(fuss, "tell", "ask", 1));
    OK(fuss_writes(fuss, "facts", FUSS_ARRAY));
    OK(fuss_join_after(fuss, "echo", "ask", 1));
    OK(fuss_reads(fuss, "numbers", FUSS_ARRAY));
    OK(fuss_reads(fuss, "bytes", FUSS_BYTES));
    OK(fuss_writes(fuss, "numbers-back", FUSS_ARRAY));
    OK(fuss_writes(fuss, "bytes-back", FUSS_BYTES));
    while (fuss_next_phase(fuss) == FUSS_OK) {
        double numbers[8];
        char bytes[8];
        size_t length;
        uint64_t step, seed;
        if (phase_is("tell")) {
            OK(fuss_step(fuss, &step));
            OK(fuss_seed(fuss, &seed));
            numbers[0] = (double)step, numbers[1] = (double)seed;
            OK(fuss_time(fuss, &numbers[2]));
            OK(fuss_random_uniform(fuss, "wind", 4, -1, 1, &numbers[3], 2));
            OK(fuss_random_normal(fuss, "rain", 5, 10, 2, &numbers[5], 1));
            OK(fuss_upload_array(fuss, "facts", numbers, 6));
        } else {
            OK(fuss_download_array(fuss, "numbers", numbers, 8, &length));
            OK(fuss_upload_array(fuss, "numbers-back", numbers, length));
            OK(fuss_download_bytes(fuss, "bytes", bytes, 8, &length));
            OK(fuss_upload_bytes(fuss, "bytes-back", bytes, length));
        }
    }
}

// Kills itself once, at step 1500, by when it has been asked to save.
static void count(int saves) {
    double total = 0;
    uint64_t step;
    OK(fuss_join_timer(fuss, "count", 1, 0, 0));
    OK(fuss_reads(fuss, "total", FUSS_NUMBER));
    OK(fuss_writes(fuss, "total", FUSS_NUMBER));
    if (saves) {
        OK(fuss_join_named(fuss, FUSS_PHASE_SAVE));
        OK(fuss_join_named(fuss, FUSS_PHASE_LOAD));
    } else {
        OK(fuss_keeps_no_state(fuss));
    }
    while (fuss_next_phase(fuss) == FUSS_OK) {
        if (phase_is(FUSS_PHASE_SAVE)) {
            OK(fuss_save_state(fuss, &total, sizeof total));
        } else if (phase_is(FUSS_PHASE_LOAD)) {
            OK(fuss_saved_state(fuss, &total, sizeof total, NULL));
        } else {
            OK(fuss_step(fuss, &step));
            if (step == 1500 && remove("doom") == 0) raise(SIGKILL);
            if (!saves) OK(fuss_download_number(fuss, "total", &total));
            OK(fuss_upload_number(fuss, "total", ++total));
        }
    }
}

static void finish(void) {
    OK(fuss_join_timer(fuss, "tick", 1, 0, 0));
    for (int step = 0; step < 3; step++) OK(fuss_next_phase(fuss));
}

static void give_up(void) {
    finish();
    OK(fuss_fail(fuss, "the solver diverged"));
}

static void need_gain(void) {
    double gain;
    REFUSED(fuss_parameter_number(fuss, "gain", &gain), TYPE, "gain");
    OK(fuss_fail(fuss, fuss_last_error()));
}

// Answers a phase after the test has killed the kernel.
static void outlive(void) {
    struct sigaction action;
    sigset_t blocked;
    finish();
    puts("in a phase");
    fflush(stdout);
    getchar();
    EXPECT(fuss_next_phase(fuss) == FUSS_ERROR_CONNECTION);
    sigprocmask(SIG_BLOCK, NULL, &blocked);
    for (int number = 1; number < 32; number++) {
        sigaction(number, NULL, &action);
        EXPECT(action.sa_handler == SIG_DFL || (number != SIGPIPE && action.sa_handler == SIG_IGN));
    }
    EXPECT(!sigismember(&blocked, SIGPIPE));
}

int main(void) {
    const char *role;
    OK(fuss_connect(NULL, &fuss));
    OK(fuss_parameter_text(fuss, "role", &role));
    if (strcmp(role, "echo") == 0) echo();
    if (strcmp(role, "save") == 0) count(1);
    if (strcmp(role, "keep-no-state") == 0) count(0);
    if (strcmp(role, "finish") == 0) finish();
    if (strcmp(role, "give-up") == 0) give_up();
    if (strcmp(role, "need-gain") == 0) need_gain();
    if (strcmp(role, "outlive") == 0) outlive();
    OK(fuss_close(fuss));
    return 0;
}
