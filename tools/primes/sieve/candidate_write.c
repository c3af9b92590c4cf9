#include <inttypes.h>

#include "candidate.h"

static void put_expression(FILE *to, const char *k, const char *n, form form) {
    fprintf(to, "%s*2^%s%s", k, n, form == FORM_MINUS ? "-1" : "+1");
    if (form == FORM_TWIN) fprintf(to, " & %s*2^%s-1", k, n);
}

/* Only the first header says how far the file was sieved, as in srsieve's files. */
static void end_header(const candidate_writer *writer) {
    if (!writer->last.form) fprintf(writer->to, " // Sieved to %" PRIu64, writer->sieved_to);
    fputc('\n', writer->to);
}

static bool has_own_sign(const candidate_writer *writer, form form) {
    return writer->format == FORMAT_ABC && writer->has_both_signs && form && form != FORM_TWIN;
}

static void put_header(const candidate_writer *writer, form form) {
    if (writer->format == FORMAT_NEWPGEN) {
        fprintf(writer->to, "%" PRIu64 ":%c:%d:2:%d\n", writer->sieved_to, " PMT"[form], form != FORM_TWIN, (int)form);
        return;
    }
    fputs(has_own_sign(writer, form) ? "ABC $a*2^$b$c" : "ABC ", writer->to);
    if (!has_own_sign(writer, form)) put_expression(writer->to, "$a", "$b", form);
    end_header(writer);
}

static void put_plain(const candidate_writer *writer, candidate next) {
    const bool is_signed = has_own_sign(writer, next.form);
    if (is_signed ? !has_own_sign(writer, writer->last.form) : next.form != writer->last.form)
        put_header(writer, next.form);
    fprintf(writer->to, "%" PRIu64 " %" PRIu32 "%s%s\n", next.k, next.n, is_signed ? " " : "",
            is_signed ? form_name(next.form) : "");
}

static void put_difference(const candidate_writer *writer, candidate next) {
    const bool is_by_k = writer->is_by_k;
    const candidate last = writer->last;
    const uint64_t fixed = is_by_k ? next.k : next.n, varying = is_by_k ? next.n : next.k;
    const uint64_t last_fixed = is_by_k ? last.k : last.n, last_varying = is_by_k ? last.n : last.k;
    if (next.form == last.form && fixed == last_fixed && varying > last_varying) {
        fprintf(writer->to, "%" PRIu64 "\n", varying - last_varying);
        return;
    }
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRIu64, fixed);
    fputs("ABCD ", writer->to);
    put_expression(writer->to, is_by_k ? digits : "$a", is_by_k ? "$a" : digits, next.form);
    fprintf(writer->to, " [%" PRIu64 "]", varying);
    end_header(writer);
}

void candidates_put(candidate_writer *writer, candidate next) {
    if (writer->format == FORMAT_ABCD)
        put_difference(writer, next);
    else
        put_plain(writer, next);
    writer->last = next;
}

/* An ABCD header is itself a candidate, so an empty one is written as ABC. */
void candidates_end(candidate_writer *writer, form form) {
    if (!writer->last.form) put_header(writer, form);
}
