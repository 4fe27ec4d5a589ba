// The heat in a house, second by second. It keeps its own state, and its own main loop.

#include <stdio.h>
#include <stdlib.h>

#include <fuss.h>

// The model, which knows nothing of FUSS.

static const double STEP = 1.0;                                // s
static const double AIR_CAPACITY = 2e6, WALL_CAPACITY = 2e7;   // J/K
static const double AIR_TO_WALLS = 800, AIR_TO_OUTSIDE = 80;   // W/K
static const double WALLS_TO_OUTSIDE = 100;                    // W/K

typedef struct {
    double air, walls; // °C
} House;

static void advance(House *house, double outside, double heat) {
    double to_walls = AIR_TO_WALLS * (house->air - house->walls);
    double draught = AIR_TO_OUTSIDE * (house->air - outside);
    double through_walls = WALLS_TO_OUTSIDE * (house->walls - outside);
    house->air += STEP * (heat - to_walls - draught) / AIR_CAPACITY;
    house->walls += STEP * (to_walls - through_walls) / WALL_CAPACITY;
}

// What joins it to the run.

static FussLink *fuss;

static FussStatus check(FussStatus status) {
    if (status >= 0) return status;
    fprintf(stderr, "building: %s\n", fuss_last_error());
    fuss_fail(fuss, fuss_last_error());
    fuss_close(fuss);
    exit(EXIT_FAILURE);
}

int main(void) {
    double start, outside, heat;

    check(fuss_connect(NULL, &fuss));
    check(fuss_parameter_number(fuss, "start", &start));
    check(fuss_parameter_number(fuss, "outside", &outside));
    check(fuss_join_timer(fuss, "building", STEP, /* offset */ 0, /* priority */ 2));
    check(fuss_reads(fuss, "heat", FUSS_NUMBER));
    check(fuss_writes(fuss, "temperature", FUSS_NUMBER));

    House house = {.air = start, .walls = start};
    while (check(fuss_next_phase(fuss)) == FUSS_OK) {
        check(fuss_upload_number(fuss, "temperature", house.air));
        check(fuss_download_number(fuss, "heat", &heat));
        advance(&house, outside, heat);
    }
    return fuss_close(fuss) == FUSS_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
