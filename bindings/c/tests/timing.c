// Events, delayed messages and rounds, chosen by the parameter `role`.

#include <math.h>

#include "expect.h"

static FussLink *fuss;

static void wakes_at(double expected) {
    double now;
    OK(fuss_next_phase(fuss));
    OK(fuss_time(fuss, &now));
    EXPECT(now == expected);
}

static void courier(void) {
    double pair[2] = {1, 2}, number;
    char text[3];
    size_t count;
    uint64_t seed;
    OK(fuss_seed(fuss, &seed));
    EXPECT(seed == 7);
    OK(fuss_join_event(fuss, "act", 0));
    OK(fuss_wakes_on(fuss, "numbers", FUSS_CHANNEL | FUSS_NUMBER));
    OK(fuss_writes(fuss, "numbers", FUSS_CHANNEL | FUSS_NUMBER));
    OK(fuss_wakes_on(fuss, "arrays", FUSS_CHANNEL | FUSS_ARRAY));
    OK(fuss_writes(fuss, "arrays", FUSS_CHANNEL | FUSS_ARRAY));
    OK(fuss_reads(fuss, "texts", FUSS_CHANNEL | FUSS_BYTES));
    OK(fuss_writes(fuss, "texts", FUSS_CHANNEL | FUSS_BYTES));

    wakes_at(0);
    OK(fuss_send_number(fuss, "numbers", 5, 0.5));
    OK(fuss_send_number(fuss, "numbers", 6, 0.5));
    OK(fuss_send_array(fuss, "arrays", pair, 2, 0.25));
    OK(fuss_send_bytes(fuss, "texts", "hi", 3, 1));
    REFUSED(fuss_send_number(fuss, "numbers", 1, -1), ARGUMENT, "after");
    OK(fuss_wake_at(fuss, 3));

    wakes_at(0.25);
    pair[1] = 0;
    OK(fuss_receive_array(fuss, "arrays", 0, pair, 2, &count));
    EXPECT(count == 2 && pair[1] == 2);
    REFUSED(fuss_wake_at(fuss, 0.125), ARGUMENT, "the time is 250ms already");
    REFUSED(fuss_wake_in(fuss, NAN), ARGUMENT, "NaN");

    wakes_at(0.5);
    OK(fuss_messages(fuss, "numbers", &count));
    OK(fuss_receive_number(fuss, "numbers", 1, &number));
    EXPECT(count == 2 && number == 6);
    REFUSED(fuss_receive_number(fuss, "numbers", 2, &number), ARGUMENT, "it has 2 messages");

    wakes_at(3);
    OK(fuss_receive_bytes(fuss, "texts", 0, text, sizeof text, NULL));
    EXPECT(strcmp(text, "hi") == 0);
    OK(fuss_wake_in(fuss, 1));

    wakes_at(4);
    OK(fuss_wake_in(fuss, INFINITY));
    EXPECT(fuss_next_phase(fuss) == FUSS_ENDED);
}

// Adds the number of its last round to a total.
static void rounds(void) {
    double total = 0, before = 0;
    uint32_t round;
    OK(fuss_handles_rounds(fuss));
    OK(fuss_join_timer(fuss, "add", 1, 0, 0));
    OK(fuss_writes(fuss, "total", FUSS_NUMBER));
    while (fuss_next_phase(fuss) == FUSS_OK) {
        OK(fuss_round(fuss, &round));
        if (round == 0) before = total;
        if (round < 3) OK(fuss_ask_for_another_round(fuss));
        total = before + round;
        OK(fuss_upload_number(fuss, "total", total));
    }
}

int main(void) {
    const char *role;
    OK(fuss_connect(NULL, &fuss));
    OK(fuss_parameter_text(fuss, "role", &role));
    if (strcmp(role, "courier") == 0) courier();
    if (strcmp(role, "rounds") == 0) rounds();
    OK(fuss_close(fuss));
    return 0;
}
