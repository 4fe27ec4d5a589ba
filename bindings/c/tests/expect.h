// Checks that end the test program at the line where they fail.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <fuss.h>

#define EXPECT(condition)                                                                          \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fprintf(stderr, "%s:%d: not true: %s\nThe last error: %s\n", __FILE__, __LINE__,       \
                    #condition, fuss_last_error());                                                \
            exit(3);                                                                               \
        }                                                                                          \
    } while (0)

#define OK(call) EXPECT((call) == FUSS_OK)

#define REFUSED(call, status, words)                                                               \
    EXPECT((call) == FUSS_ERROR_##status && strstr(fuss_last_error(), words))
