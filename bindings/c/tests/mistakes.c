// Every mistake gets its code and its message, and the module can go on afterwards.

#include <math.h>

#include "expect.h"

static void with_no_link(void) {
    FussLink *link;
    EXPECT(strcmp(fuss_last_error(), "") == 0);
    REFUSED(fuss_connect(NULL, NULL), ARGUMENT, "fuss_connect: `link` is NULL");
    REFUSED(fuss_connect("\xff", &link), ARGUMENT, "`name` must be UTF-8");
    EXPECT(link == NULL);
    REFUSED(fuss_next_phase(NULL), ARGUMENT, "`link` is NULL, but must be what `fuss_connect` gave");
    REFUSED(fuss_upload_number(NULL, "level", 1), ARGUMENT, "`link` is NULL");
    REFUSED(fuss_close(NULL), ARGUMENT, "`link` is NULL");
}

static void in_parameters(FussLink *link) {
    double number = 7;
    const char *text;
    REFUSED(fuss_parameter_number(link, "gian", &number), MISSING,
            "parameter `gian`: expected a number, but the scenario gives only: `gain`, `label`");
    REFUSED(fuss_parameter_number(link, "label", &number), TYPE, "expected a number, not \"tank\"");
    EXPECT(number == 7);
    REFUSED(fuss_parameter_text(link, "gain", &text), TYPE, "`gain`: expected a text, not 2");
    REFUSED(fuss_parameter_number(link, "gain", NULL), ARGUMENT, "`gain`: `number` is NULL");
    REFUSED(fuss_parameters(link, NULL), ARGUMENT, "`json` is NULL");
}

static void in_the_declaration(FussLink *link) {
    double number;
    REFUSED(fuss_reads(link, "level", FUSS_NUMBER), USAGE, "block `level`: join the phase");
    REFUSED(fuss_join_timer(link, "tick", NAN, 0, 0), ARGUMENT,
            "phase `tick`: `interval` must be seconds, from 1 ns up to 584 years, not NaN");
    REFUSED(fuss_join_timer(link, "tick", 0, 0, 0), ARGUMENT, "not 0.0");
    REFUSED(fuss_join_timer(link, "tick", INFINITY, 0, 0), ARGUMENT, "not inf");
    REFUSED(fuss_join_timer(link, "tick", 1, -1e-12, 0), ARGUMENT, "`offset` must be seconds");
    REFUSED(fuss_join_after(link, "late", NULL, 0), ARGUMENT, "phase `late`: `mother` is NULL");
    REFUSED(fuss_join_named(link, NULL), ARGUMENT, "`name` is NULL");

    OK(fuss_join_timer(link, "tick", 1, 0, 0));
    OK(fuss_reads(link, "level", FUSS_NUMBER));
    OK(fuss_reads(link, "profile", FUSS_ARRAY));
    OK(fuss_writes(link, "profile", FUSS_ARRAY));
    OK(fuss_reads(link, "tag", FUSS_BYTES));
    OK(fuss_writes(link, "tag", FUSS_BYTES));
    REFUSED(fuss_reads(link, "depth", 9), ARGUMENT, "block `depth`: expected FUSS_NUMBER,");
    REFUSED(fuss_reads(link, "caf\xe9", FUSS_NUMBER), ARGUMENT, "must be UTF-8, not \"caf\\xe9\"");
    REFUSED(fuss_writes(link, "level", FUSS_BYTES), TYPE, "block `level` is declared as");
    REFUSED(fuss_download_number(link, "level", &number), USAGE, "no phase is open");
    REFUSED(fuss_time(link, &number), USAGE, "no phase is open");
}

static void in_the_first_phase(FussLink *link) {
    double numbers[3] = {1, 2, 3};
    REFUSED(fuss_join_named(link, "more"), USAGE, "before the first phase");
    REFUSED(fuss_download_number(link, "levle", numbers), BLOCK, "`levle`. Did you mean `level`?");
    REFUSED(fuss_upload_number(link, "level", 1), BLOCK, "writes block `level` in phase `tick`");
    REFUSED(fuss_download_number(link, "profile", numbers), TYPE,
            "block `profile` is declared as a value of fuss.data.v1.Numbers, but used as");
    REFUSED(fuss_download_number(link, NULL, numbers), ARGUMENT, "`block` is NULL");
    REFUSED(fuss_download_number(link, "level", NULL), ARGUMENT, "block `level`: `number` is NULL");
    REFUSED(fuss_download_array(link, "profile", numbers, 3, NULL), LENGTH, "until it is written");
    REFUSED(fuss_upload_array(link, "profile", NULL, 3), ARGUMENT,
            "block `profile`: `numbers` is NULL, but must be a buffer of length 3");
    REFUSED(fuss_upload_array(link, "profile", numbers, -1), ARGUMENT, "Was it negative?");
    REFUSED(fuss_random_uniform(link, "noise", 0, 0, 1, NULL, 2), ARGUMENT, "`numbers` is NULL");
    REFUSED(fuss_save_state(link, "x", 1), USAGE, "only in phase `" FUSS_PHASE_SAVE);
    REFUSED(fuss_saved_state(link, numbers, 1, NULL), USAGE, "only in phase `" FUSS_PHASE_LOAD);
    REFUSED(fuss_step(link, NULL), ARGUMENT, "`step` is NULL");
    REFUSED(fuss_end_run(link, NULL), ARGUMENT, "`outcome` is NULL");
    REFUSED(fuss_fail(link, NULL), ARGUMENT, "`message` is NULL");
    OK(fuss_upload_array(link, "profile", numbers, 3));
    OK(fuss_upload_bytes(link, "tag", "abcde", 5));
}

static void in_lengths(FussLink *link) {
    // On the heap, where valgrind sees a write past its end.
    double *two = calloc(2, sizeof(double)), four[4];
    size_t length;
    REFUSED(fuss_download_array(link, "profile", four, 4, NULL), LENGTH,
            "block `profile`: expected a length of 4, but it has 3");
    REFUSED(fuss_download_array(link, "profile", two, 2, &length), LENGTH,
            "block `profile`: it has a length of 3, but the buffer only 2");
    EXPECT(length == 3 && two[0] == 0);
    REFUSED(fuss_download_bytes(link, "tag", NULL, 0, &length), LENGTH, "block `tag`");
    EXPECT(length == 5);
    OK(fuss_download_array(link, "profile", four, 4, &length));
    EXPECT(length == 3 && four[2] == 3);
    free(two);
}

int main(void) {
    FussLink *link;
    with_no_link();
    OK(fuss_connect(NULL, &link));
    in_parameters(link);
    in_the_declaration(link);
    OK(fuss_next_phase(link));
    in_the_first_phase(link);
    OK(fuss_next_phase(link));
    in_lengths(link);
    OK(fuss_end_run(link, "all were refused"));
    EXPECT(fuss_next_phase(link) == FUSS_ENDED);
    EXPECT(fuss_next_phase(link) == FUSS_ENDED);
    REFUSED(fuss_upload_bytes(link, "tag", NULL, 0), USAGE, "no phase is open");
    OK(fuss_close(link));
    return 0;
}
