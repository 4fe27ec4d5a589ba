/* FMI 2 logs through a variadic function, which Rust cannot define. */

#include <stdarg.h>
#include <stdio.h>

void fuss_fmi_note(void *environment, int status, const char *category, const char *message);

void fuss_fmi2_log(void *environment, const char *instance, int status, const char *category,
                   const char *format, ...) {
    char message[4096];
    va_list arguments;
    (void)instance;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format ? format : "", arguments);
    va_end(arguments);
    fuss_fmi_note(environment, status, category, message);
}

/* So that a line reaches the launcher when it is printed, and is not lost in a crash. */
void fuss_fmi_print_lines_at_once(void) { setvbuf(stdout, NULL, _IOLBF, 0); }
