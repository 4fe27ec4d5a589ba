/* The library of all sample FMUs, for FMI 2 or 3 as VERSION says. It refuses calls out of the standard's order.
 *
 * Its floats are those of x' = A x + B u, y = C x + D u. The resource `start.txt` has their start values, each
 * after its reference. A variable from ECHOED on may have any type, and comes out again at that plus ECHOED. */

#include <math.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { N = 3, TIME = 0, X = 1, U = 4, Y = 7, A = 10, B = 20, C = 30, D = 40 };
/* Each of the first five is the time at which that happens. */
enum { CRASH = 50, HANG, PRINT, FAIL, END, BUSY, FORGETS, MEETS, BOUNCES, TICK, TICKS, SUBSTEP, NOISY, FLOATS };
enum { ECHOED = 100, ECHOES = 20, SIZE = 100 + ECHOES - 1, ECHO_BYTES = 256 };
enum { OK, DISCARD = 2, ERROR };
enum Mode { INSTANTIATED, CONFIGURING, INITIALISING, STEPPING, IN_EVENT };

typedef struct {
    double v[FLOATS];
    unsigned char echoes[ECHOES][ECHO_BYTES];
    size_t lengths[ECHOES];
    enum Mode mode;
} State;

typedef struct {
    State s;
    bool uses_events, returns_early, has_ended;
    void *environment;
    void (*log2)(void *, const char *, int, const char *, const char *, ...);
    void (*log3)(void *, int, const char *, const char *);
} Model;

static int refuse(Model *m, const char *why) {
    if (m->log2) m->log2(m->environment, "sample", ERROR, "error", "%s (%d%%)", why, 100);
    if (m->log3) m->log3(m->environment, ERROR, "error", why);
    return ERROR;
}

static int go(Model *m, enum Mode from, enum Mode to) {
    if (m->s.mode != from) return refuse(m, "a call is out of order");
    m->s.mode = to;
    return OK;
}

static Model *make(const char *resources) {
    char path[8192];
    snprintf(path, sizeof path, "%s/start.txt", resources);
    FILE *file = fopen(path, "r");
    if (!file) return NULL;
    Model *m = calloc(1, sizeof *m);
    for (int reference; fscanf(file, "%d", &reference) == 1 && fscanf(file, "%lf", &m->s.v[reference]) == 1;) {}
    fclose(file);
    return m;
}

static double row(const double *v, int of_x, int of_u, int i, const double *x) {
    double sum = 0;
    for (int j = 0; j < N; j++) sum += v[of_x + N * i + j] * x[j] + v[of_u + N * i + j] * v[U + j];
    return sum;
}

static void runge_kutta(double *v, double h) {
    double k[4][N], x[N];
    for (int stage = 0; stage < 4; stage++) {
        for (int i = 0; i < N; i++) x[i] = v[X + i] + (stage ? h * (stage == 3 ? 1 : 0.5) * k[stage - 1][i] : 0);
        for (int i = 0; i < N; i++) k[stage][i] = row(v, A, B, i, x);
    }
    for (int i = 0; i < N; i++) v[X + i] += h / 6 * (k[0][i] + 2 * k[1][i] + 2 * k[2][i] + k[3][i]);
}

static bool has_landed(const double *v) { return v[BOUNCES] && v[X] < 0 && v[X + 1] < 0; }

/* Two that are 1 and 2 each wait here until the other has come too. */
static void meet(const double *v) {
    char own[64], other[64];
    snprintf(own, sizeof own, "met-%g-%g", v[MEETS], v[TIME]);
    snprintf(other, sizeof other, "met-%g-%g", 3 - v[MEETS], v[TIME]);
    fclose(fopen(own, "w"));
    while (access(other, F_OK)) usleep(1000);
}

static int step(Model *m, double from, double length, bool *has_event) {
    double *v = m->s.v;
    if (go(m, STEPPING, STEPPING) || fabs(from - v[TIME]) > 1e-9) return refuse(m, "a step is out of order");
#define IS_DUE(what) (v[what] > 0 && from <= v[what] && v[what] < from + length)
    if (IS_DUE(PRINT)) printf("the pressure is high\n");
    if (IS_DUE(CRASH)) raise(SIGSEGV), raise(SIGSEGV);
    while (IS_DUE(HANG)) pause();
    if (IS_DUE(FAIL)) return refuse(m, "the solver has given up");
    if (v[BUSY]) usleep(v[BUSY] * 1e6);
    if (v[MEETS]) meet(v);
    if (v[NOISY]) v[X] += getpid();
    m->has_ended = IS_DUE(END);
    int parts = v[SUBSTEP] ? ceil(length / v[SUBSTEP] - 1e-6) : 1;
    for (int part = 1; part <= parts; part++) {
        runge_kutta(v, length / parts);
        v[TIME] = from + length * part / parts;
        if (has_landed(v) && m->returns_early) return *has_event = true, OK;
        if (has_landed(v)) v[X + 1] *= -v[BOUNCES];
    }
    return OK;
}

static int transfer(Model *m, bool sets, bool is_float, const uint32_t *references, size_t count, void *values, size_t bytes) {
    for (size_t i = 0; i < count; i++, values = (char *)values + bytes) {
        uint32_t it = references[i];
        void *own = it < ECHOED ? (void *)&m->s.v[it] : m->s.echoes[it % ECHOED];
        if (sets && it == SIZE && m->s.mode != CONFIGURING) return refuse(m, "a size is set too late");
        if (sets && !is_float && m->uses_events && m->s.mode == STEPPING) return refuse(m, "it is set with no event");
        if (it >= Y && it < Y + N) m->s.v[it] = row(m->s.v, C, D, it - Y, m->s.v + X);
        memcpy(sets ? own : values, sets ? values : own, bytes);
    }
    return OK;
}

#define JOIN(a, b, c) a##b##c
#define NAMED(version, name) JOIN(fmi, version, name)
#define FMI(name) NAMED(VERSION, name)
#if VERSION == 2
#define ITEMS 1
#define AND_ITEMS
#define STATE(before, after) FMI(before##FMUstate##after)
#else
#define ITEMS (count ? items / count : 0)
#define AND_ITEMS , size_t items
#define STATE(before, after) FMI(before##FMUState##after)
#endif
#define ACCESS(Name, Type, is_float) \
    int FMI(Get##Name)(Model *m, const uint32_t *it, size_t count, Type *values AND_ITEMS) { \
        return transfer(m, false, is_float, it, count, values, ITEMS * sizeof *values); \
    } \
    int FMI(Set##Name)(Model *m, const uint32_t *it, size_t count, Type *values AND_ITEMS) { \
        return transfer(m, true, is_float, it, count, values, ITEMS * sizeof *values); \
    }
#define ACCEPTS(Name) int FMI(Name)(void) { return OK; }
#define LACKS(Name) int FMI(Name)(void) { return ERROR; }

int FMI(GetString)(Model *m, const uint32_t *it, size_t count, const char **texts) {
    while (count--) texts[count] = (char *)m->s.echoes[it[count] % ECHOED];
    return OK;
}

int FMI(SetString)(Model *m, const uint32_t *it, size_t count, const char **texts) {
    while (count--) snprintf((char *)m->s.echoes[it[count] % ECHOED], ECHO_BYTES, "%s", texts[count]);
    return OK;
}

void FMI(FreeInstance)(Model *m) { free(m); }
int FMI(ExitInitializationMode)(Model *m) { return go(m, INITIALISING, m->uses_events ? IN_EVENT : STEPPING); }
ACCEPTS(SetDebugLogging) ACCEPTS(Terminate) LACKS(Reset)

int STATE(Get, )(Model *m, State **state) {
    *state = memcpy(malloc(sizeof m->s), &m->s, sizeof m->s);
    return OK;
}

/* It loses a state if FORGETS is 1, and crashes if that is 2. */
int STATE(Set, )(Model *m, State *state) {
    m->s = *state;
    if (m->s.v[FORGETS] == 1) m->s.v[X] += 1e-9;
    if (m->s.v[FORGETS] == 2) abort();
    fclose(fopen("restored", "w"));
    return OK;
}

int STATE(Free, )(Model *m, State **state) { return free(*state), *state = NULL, m ? OK : ERROR; }
int STATE(Serialized, Size)(Model *m, State *state, size_t *size) { return *size = sizeof *state, m ? OK : ERROR; }
int STATE(Serialize, )(Model *m, State *state, char *bytes, size_t size) { return memcpy(bytes, state, size), m ? OK : ERROR; }
#if VERSION == 2
int STATE(DeSerialize, )
#else
int STATE(Deserialize, )
#endif
(Model *m, const char *bytes, size_t size, State **state) { return *state = memcpy(malloc(size), bytes, size), m ? OK : ERROR; }

#if VERSION == 2

Model *fmi2Instantiate(const char *, int, const char *, const char *uri, void **callbacks) {
    char path[4096] = "", *end = path;
    for (uri += strlen("file://"); *uri; uri += *uri == '%' ? 3 : 1)
        *end++ = *uri == '%' ? strtol((char[]){uri[1], uri[2], 0}, NULL, 16) : *uri;
    Model *m = make(path);
    if (m) m->log2 = callbacks[0], m->environment = callbacks[4];
    return m;
}

int fmi2SetupExperiment(Model *m, int, double, double start) { return m->s.v[TIME] = start, OK; }
int fmi2EnterInitializationMode(Model *m) { return go(m, INSTANTIATED, INITIALISING); }

int fmi2DoStep(Model *m, double from, double length) {
    int status = step(m, from, length, NULL);
    return m->has_ended ? DISCARD : status;
}

int fmi2GetBooleanStatus(Model *m, int, int *has_ended) { return *has_ended = m->has_ended, OK; }
int fmi2GetRealStatus(Model *m, int, double *time) { return *time = m->s.v[TIME], OK; }
const char *fmi2GetVersion(void) { return "2.0"; }
const char *fmi2GetTypesPlatform(void) { return "default"; }
ACCESS(Real, double, true) ACCESS(Integer, int, false) ACCESS(Boolean, int, false)
/* Other masters want these to be there. */
LACKS(GetDirectionalDerivative) LACKS(SetRealInputDerivatives) LACKS(GetRealOutputDerivatives) LACKS(CancelStep)
LACKS(GetStatus) LACKS(GetIntegerStatus) LACKS(GetStringStatus)

#else

Model *fmi3InstantiateCoSimulation(const char *, const char *, const char *resources, bool, bool, bool uses_events,
                                   bool returns_early, void *, size_t, void *environment, void *log) {
    Model *m = make(resources);
    if (m) m->uses_events = uses_events, m->returns_early = returns_early, m->environment = environment, m->log3 = log;
    return m;
}

int fmi3EnterInitializationMode(Model *m, bool, double, double start) {
    return m->s.v[TIME] = start, go(m, INSTANTIATED, INITIALISING);
}

int fmi3EnterConfigurationMode(Model *m) { return go(m, INSTANTIATED, CONFIGURING); }
int fmi3ExitConfigurationMode(Model *m) { return go(m, CONFIGURING, INSTANTIATED); }
int fmi3EnterEventMode(Model *m) { return go(m, STEPPING, IN_EVENT); }
int fmi3EnterStepMode(Model *m) { return go(m, IN_EVENT, STEPPING); }

int fmi3UpdateDiscreteStates(Model *m, bool *again, bool *ends, bool *, bool *, bool *has_next, double *next) {
    double *v = m->s.v;
    if (has_landed(v)) v[X + 1] *= -v[BOUNCES];
    if (v[TICK] && fabs(v[TIME] - (v[TICKS] + 1) * v[TICK]) < 1e-9) v[TICKS]++;
    *again = *ends = false, *has_next = v[TICK], *next = (v[TICKS] + 1) * v[TICK];
    return go(m, IN_EVENT, IN_EVENT);
}

int fmi3DoStep(Model *m, double from, double length, bool, bool *has_event, bool *ends, bool *is_early, double *reached) {
    *has_event = false;
    int status = step(m, from, length, has_event);
    *ends = m->has_ended, *is_early = *has_event, *reached = m->s.v[TIME];
    return status;
}

int fmi3GetBinary(Model *m, const uint32_t *it, size_t, size_t *size, const void **bytes) {
    return *size = m->s.lengths[*it % ECHOED], *bytes = m->s.echoes[*it % ECHOED], OK;
}

int fmi3SetBinary(Model *m, const uint32_t *it, size_t, const size_t *size, void **bytes) {
    return transfer(m, true, false, it, 1, *bytes, m->s.lengths[*it % ECHOED] = *size);
}

ACCESS(Float64, double, true) ACCESS(Float32, float, true) ACCESS(Boolean, bool, false)
ACCESS(Int8, int8_t, false) ACCESS(Int16, int16_t, false) ACCESS(Int32, int32_t, false) ACCESS(Int64, int64_t, false)
ACCESS(UInt8, uint8_t, false) ACCESS(UInt16, uint16_t, false) ACCESS(UInt32, uint32_t, false) ACCESS(UInt64, uint64_t, false)

#endif
