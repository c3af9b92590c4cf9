/* Telling a file's format by its first bytes, where it has no name that would. */
#ifndef COMMAND_SIGNATURE_H
#define COMMAND_SIGNATURE_H

#include "format.h"

/* Gives NULL for a file with no signature, and leaves the stream at its first byte. It may close a pipe, and put a
   copy in its place. */
int signature_recognise(open_file *from, const format **format);

#endif
