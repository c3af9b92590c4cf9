/* Files that are written under temporary names and then renamed, so that a failure leaves the old ones whole. */
#ifndef COMMAND_REPLACE_H
#define COMMAND_REPLACE_H

#include <stdio.h>

/* Opens what will become `path`, for at most SHOAL_MAX_RESULTS paths. The caller closes the stream. */
int replace_open(const char *path, FILE **stream);

/* Puts the files in place if `status` is 0, and otherwise removes them. Returns the status after that. */
int replace_finish(int status);

#endif
