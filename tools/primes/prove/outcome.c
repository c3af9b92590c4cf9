#include "outcome.h"

#include <cjson/cJSON.h>
#include <inttypes.h>

#include "count.h"
#include "number.h"

static const char *const labels[] = {[LL_RESIDUE] = "LL Res64",
                                     [PRP_RESIDUE] = "PRP Res64",
                                     [PROTH_RESIDUE] = "Proth RES64",
                                     [FERMAT_RESIDUE] = "RES64",
                                     [LLR_RESIDUE] = "LLR Res64"};

void outcome_set(outcome *outcome, verdict verdict, residue_kind kind, const mpz_t residue, const mpz_t modulus) {
    *outcome = (struct outcome){.verdict = verdict, .residue_kind = kind};
    for (int k = 0; kind != NO_RESIDUE && k < RESIDUE_LIMBS; k++) outcome->residue[k] = mpz_getlimbn(residue, k);
    if (verdict == PRIME || verdict == PROBABLY_PRIME) outcome->digits = number_digits(modulus);
}

void outcome_print(const outcome *outcome, job *job, const char *name) {
    const char *label = labels[outcome->residue_kind];
    if (outcome->verdict == UNFINISHED)
        job_print(job, "%s after %" PRId64 " iteration%s.  %s: %016" PRIX64, name, outcome->squarings,
                  plural(outcome->squarings), label, outcome->residue[0]);
    else if (outcome->verdict != COMPOSITE)
        job_print(job, "%s is %s! (%" PRIu64 " decimal digits)", name,
                  outcome->verdict == PRIME ? "prime" : "a probable prime", outcome->digits);
    else if (label)
        job_print(job, "%s is not prime.  %s: %016" PRIX64, name, label, outcome->residue[0]);
    else
        job_print(job, "%s is not prime.", name);
}

static void add_residue(cJSON *result, const char *name, const uint64_t *limbs, int count) {
    enum { LIMB_DIGITS = 16 };
    char digits[RESIDUE_LIMBS * LIMB_DIGITS + 1], *at = digits;
    while (count--) at += snprintf(at, LIMB_DIGITS + 1, "%016" PRIX64, limbs[count]);
    allocated(cJSON_AddStringToObject(result, name, digits));
}

/* PrimeNet reads the counts from Prime95's bit fields. */
static void add_errors(cJSON *result, errors errors, bool is_lucas) {
    char code[20];
    snprintf(code, sizeof code, "%08" PRIX64,
             smaller(errors.round_off, 63) << 8 | smaller(errors.checks, 15) << (is_lucas ? 4 : 20));
    allocated(cJSON_AddStringToObject(result, "error-code", code));
    cJSON *counts = allocated(cJSON_AddObjectToObject(result, "errors"));
    allocated(cJSON_AddNumberToObject(counts, is_lucas ? "jacobi" : "gerbicz", (double)errors.checks));
}

void outcome_record(const outcome *outcome, int64_t exponent, cJSON *result) {
    const bool is_lucas = outcome->residue_kind == LL_RESIDUE;
    allocated(cJSON_AddStringToObject(result, "status", outcome->verdict == COMPOSITE ? "C" : "P"));
    allocated(cJSON_AddNumberToObject(result, "exponent", (double)exponent));
    allocated(cJSON_AddStringToObject(result, "worktype", is_lucas ? "LL" : "PRP-3"));
    add_residue(result, "res64", outcome->residue, 1);
    if (!is_lucas) {
        add_residue(result, "res2048", outcome->residue, RESIDUE_LIMBS);
        allocated(cJSON_AddNumberToObject(result, "residue-type", 1));
    }
    allocated(cJSON_AddNumberToObject(result, "fft-length", (double)outcome->length));
    allocated(cJSON_AddNumberToObject(result, "shift-count", 0));
    add_errors(result, outcome->errors, is_lucas);
}
