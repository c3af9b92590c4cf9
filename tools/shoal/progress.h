/* A progress bar on standard error, for each pass over streamed files. */
#ifndef COMMAND_PROGRESS_H
#define COMMAND_PROGRESS_H

#include <stdint.h>

/* A shoal_progress_function. It draws only on a terminal, and clears the bar when the pass ends. */
int progress_show(int64_t done, int64_t total, void *context);

/* Takes the bar off the terminal, so that other text can be written. After progress_stop it does not come back. */
void progress_clear(void);
void progress_stop(void);

#endif
