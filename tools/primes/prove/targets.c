#include "targets.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>
#include <zlib.h>

#include "number.h"
#include "report.h"
#include "sieve/candidate.h"
#include "typed.h"

static void set_one(targets *read, target target) {
    read->list = allocated(malloc(sizeof target));
    read->list[0] = target;
    read->count = 1;
}

int targets_read_exponent(const char *text, targets *read) {
    uint32_t exponent;
    TRY(number_read_exponent("P", text, LARGEST_EXPONENT, &exponent));
    set_one(read, (target){1, exponent, -1, false});
    return 0;
}

static int read_expression(const char *text, targets *read) {
    target only;
    TRY(typed_read(text, &only));
    set_one(read, only);
    read->typed = typed_tidy(text);
    return 0;
}

static int take_candidates(const candidate_file *file, targets *read) {
    read->list = allocated(calloc(file->count + 1, sizeof *read->list));
    for (; read->count < file->count; read->count++) {
        const candidate *from = &file->candidates[read->count];
        if (from->n > LARGEST_EXPONENT)
            return fail("%s lists %" PRIu64 "*2^%" PRIu32 ", and " EXPONENT_LIMIT ": remove that candidate", read->path,
                        from->k, from->n, LARGEST_EXPONENT);
        read->list[read->count] =
            (target){from->k, from->n, from->form == FORM_MINUS ? -1 : 1, from->form == FORM_TWIN};
    }
    return 0;
}

int targets_read(const char *text, targets *read) {
    if (access(text, F_OK)) return read_expression(text, read);
    read->path = text;
    candidate_file file;
    int status = candidates_read(text, &file);
    if (!status) status = take_candidates(&file, read);
    free(file.candidates);
    return status;
}

void targets_free(targets *targets) {
    free(targets->list);
    free(targets->typed);
}

uint32_t targets_checksum(const targets *targets) {
    uLong crc = 0;
    for (const target *at = targets->list; at < targets->list + targets->count; at++) {
        const int64_t fields[] = {(int64_t)at->k, at->n, at->is_twin ? 0 : at->c};
        crc = crc32_z(crc, (const Bytef *)fields, sizeof fields);
    }
    return (uint32_t)crc;
}
