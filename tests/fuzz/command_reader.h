/* What the libFuzzer targets for the command's readers share. Each is built and run so, from the repository's root
   and after `make`, with npy or table for NAME:

   clang -g -O1 -fsanitize=fuzzer,address,undefined,float-cast-overflow -fno-sanitize-recover=all -D_GNU_SOURCE \
       -DHAVE_LIBCSV -Iinclude tests/fuzz/NAME.c $(find tools/shoal -name '*.c' | grep -Ev '/(main|png|tiff|windows)') \
       -Lbuild/lib -Wl,-rpath,build/lib -lshoal -lcsv -o build/fuzz
   build/fuzz -dict=tests/fuzz/NAME.dict -max_len=400 -timeout=5 -close_fd_mask=2 -max_total_time=120 "$(mktemp -d)"

   test_fuzzed_files.py feeds them the other tests' files, damaged at random. Add what they find to those. */
#ifndef FUZZ_COMMAND_READER_H
#define FUZZ_COMMAND_READER_H

#include <stdlib.h>
#include <unistd.h>

#include "../../tools/shoal/format.h"

/* A real file with these bytes, since a reader may ask its size or map it. It serves until the next call. */
static inline open_file file_of(const uint8_t *data, size_t size) {
    static FILE *stream;
    if (!stream && (shoal_use("serial") || !(stream = tmpfile()) || setvbuf(stream, NULL, _IONBF, 0))) abort();
    if (fseek(stream, 0, SEEK_SET) || fwrite(data, 1, size, stream) != size) abort();
    if (ftruncate(fileno(stream), (off_t)size) || fseek(stream, 0, SEEK_SET)) abort();
    return (open_file){stream, "input"};
}

#endif
