// Doubles each row of a table that is keyed by text, and keeps a table by number of its own.

#include "expect.h"

int main(void) {
    FussLink *fuss;
    const FussKey *keys;
    FussKey seven = {7, NULL}, eight = {8, NULL}, nobody = {0, "nobody"};
    double number, pair[2] = {1, 2};
    char text[2];
    size_t count;
    OK(fuss_connect(NULL, &fuss));
    OK(fuss_join_timer(fuss, "double", 1, 0, 0));
    OK(fuss_reads(fuss, "load", FUSS_TEXT_TABLE | FUSS_NUMBER));
    OK(fuss_writes(fuss, "twice", FUSS_TEXT_TABLE | FUSS_NUMBER));
    OK(fuss_reads(fuss, "pairs", FUSS_TABLE | FUSS_ARRAY));
    OK(fuss_writes(fuss, "pairs", FUSS_TABLE | FUSS_ARRAY));
    OK(fuss_reads(fuss, "texts", FUSS_TABLE | FUSS_BYTES));
    OK(fuss_writes(fuss, "texts", FUSS_TABLE | FUSS_BYTES));

    OK(fuss_next_phase(fuss));
    OK(fuss_keys(fuss, "load", &keys, &count));
    EXPECT(count == 2 && !strcmp(keys[0].text, "no-9"));
    for (size_t index = 0; index < count; index++) {
        OK(fuss_download_row_number(fuss, "load", keys[index], &number));
        OK(fuss_upload_row_number(fuss, "twice", keys[index], 2 * number));
    }
    REFUSED(fuss_download_row_number(fuss, "load", nobody, &number), NO_ROW, "no row \"nobody\"");
    REFUSED(fuss_download_row_number(fuss, "load", seven, &number), TYPE, "by text");
    OK(fuss_upload_row_array(fuss, "pairs", seven, pair, 2));
    OK(fuss_upload_row_array(fuss, "pairs", eight, pair, 1));
    OK(fuss_remove_row(fuss, "pairs", eight));
    OK(fuss_upload_row_bytes(fuss, "texts", eight, "a", 2));

    OK(fuss_next_phase(fuss));
    OK(fuss_keys(fuss, "pairs", &keys, &count));
    EXPECT(count == 1 && keys[0].number == 7 && !keys[0].text);
    pair[1] = 0;
    OK(fuss_download_row_array(fuss, "pairs", seven, pair, 2, NULL));
    OK(fuss_download_row_bytes(fuss, "texts", eight, text, 2, NULL));
    EXPECT(pair[1] == 2 && !strcmp(text, "a"));
    OK(fuss_close(fuss));
    return 0;
}
