// lockstep PORT CYCLES: 22 players on loopback that think for no time, against any soccer server
// with synch_mode and auto_mode on. Prints cycles per second after a warm-up.

#include <arpa/inet.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>

#include "stopwatch.h"

enum { TEAM = 11, PLAYERS = 2 * TEAM, WARMUP = 100, PATIENCE_S = 50, INIT_ATTEMPTS = 10 };
enum { DATAGRAM = 8192 };

static struct {
    int socket;
    struct sockaddr_in server;
    long thinks;
} players[PLAYERS];

static int match_time;
// Zero until the warm-up is over. The counts start then.
static double started;
static long cycles, sees;

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static void say(int id, const char *text) {
    struct sockaddr *server = (struct sockaddr *)&players[id].server;
    sendto(players[id].socket, text, strlen(text) + 1, 0, server, sizeof players[id].server);
}

// A server may wait for those who have joined before it answers the next one.
static void say_done(int joined) {
    for (int id = 0; id < joined; id++) say(id, "(done)");
}

static bool join(int id, int port) {
    struct sockaddr_in *server = &players[id].server;
    struct timeval patience = {.tv_sec = 1};
    int own = players[id].socket = socket(AF_INET, SOCK_DGRAM, 0);
    setsockopt(own, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    for (int attempt = 0; attempt < INIT_ATTEMPTS; attempt++) {
        *server = (struct sockaddr_in){
            .sin_family = AF_INET,
            .sin_port = htons(port),
            .sin_addr.s_addr = htonl(INADDR_LOOPBACK),
        };
        say(id, id < TEAM ? "(init Left (version 19))" : "(init Right (version 19))");
        char text[DATAGRAM];
        socklen_t size = sizeof *server;
        // From here on the player writes to the port that answered.
        if (recvfrom(own, text, sizeof text, 0, (struct sockaddr *)server, &size) > 0) {
            int x = -12 - 10 * (id % 4), y = -25 + 5 * (id % TEAM);
            // A narrow view brings a `see` in every cycle.
            snprintf(text, sizeof text, "(move %d %d)(change_view narrow)", x, y);
            say(id, text);
            return true;
        }
        say_done(id);
    }
    return false;
}

static void think(int id) {
    bool dashes = (players[id].thinks++ + id) % 3;
    say(id, dashes ? "(dash 40)(turn_neck 0)(done)" : "(turn 70)(turn_neck 0)(done)");
    if (id != 0) return;
    if (started) {
        cycles++;
    } else if (match_time >= WARMUP) {
        started = seconds_now();
    }
}

static void read_all(int id) {
    char text[DATAGRAM];
    while (recv(players[id].socket, text, sizeof text, MSG_DONTWAIT) > 0) {
        if (starts_with(text, "(sense_body ")) match_time = atoi(text + strlen("(sense_body "));
        if (starts_with(text, "(see ") && started) sees++;
        if (starts_with(text, "(think)")) think(id);
    }
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: lockstep PORT CYCLES\n", stderr);
        return 2;
    }
    int port = atoi(argv[1]), wanted_cycles = atoi(argv[2]), poller = epoll_create1(0);
    double deadline = seconds_now() + PATIENCE_S;
    for (int id = 0; id < PLAYERS; id++) {
        if (!join(id, port)) {
            fputs("no answer to init\n", stderr);
            return 1;
        }
        say_done(id + 1);
        struct epoll_event readable = {.events = EPOLLIN, .data.u32 = id};
        epoll_ctl(poller, EPOLL_CTL_ADD, players[id].socket, &readable);
    }
    while (cycles < wanted_cycles) {
        if (seconds_now() > deadline) {
            fprintf(stderr, "stalled at cycle %d\n", match_time);
            return 1;
        }
        struct epoll_event ready[PLAYERS];
        int count = epoll_wait(poller, ready, PLAYERS, 200);
        for (int i = 0; i < count; i++) read_all(ready[i].data.u32);
    }
    double rate = cycles / (seconds_now() - started);
    // A server must not gain speed by leaving out the senses.
    if (sees < 0.95 * PLAYERS * cycles) {
        fprintf(stderr, "only %ld sees in %ld cycles\n", sees, cycles);
        return 1;
    }
    printf("%.0f\n", rate);
    return 0;
}
