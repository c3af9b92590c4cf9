/* Loops from text: each distinct one gets the site that shoal_for would have made for it. */
#include <stdlib.h>
#include <string.h>

#include "kernel/lexeme.h"
#include "loop/loop.h"
#include "loop/text_clauses.h"
#include "loop/text_expand.h"

enum { SITE_BUCKETS = 1024 };

/* Sites are never freed or changed, so the table is read without a lock. */
typedef struct text_site {
    shoal_site site;
    text key, shared, body;
    struct text_site *next;
} text_site;

static text_site *_Atomic sites[SITE_BUCKETS];

static int make_site(const text *key, const char *body, const char *shared, text_site **made) {
    text_site *own = calloc(1, sizeof *own);
    if (!own) return fail_host_memory();
    text_add_bytes(&own->key, key->bytes, key->length);
    const int status = own->key.failed ? fail_host_memory() : text_expand(shared, body, &own->shared, &own->body);
    if (status) {
        text_free(&own->key);
        text_free(&own->shared);
        text_free(&own->body);
        free(own);
        return status;
    }
    own->site = (shoal_site){.version = SHOAL_LOOP_VERSION, .file = "text", .line = 1, .body = text_string(&own->body)};
    *made = own;
    return 0;
}

/* Threads that miss at once each add a site, which does no harm. */
static int find_site(const text *key, const char *body, const char *shared, text_site **found) {
    text_site *_Atomic *bucket = &sites[hash_bytes(key->bytes, key->length) % SITE_BUCKETS];
    for (*found = *bucket; *found; *found = (*found)->next)
        if ((*found)->key.length == key->length && memcmp((*found)->key.bytes, key->bytes, key->length) == 0) return 0;
    TRY(make_site(key, body, shared, found));
    text_site *next = *bucket;
    do (*found)->next = next;
    while (!atomic_compare_exchange_weak(bucket, &next, *found));
    return 0;
}

static int run(clause_list *list, const char *clauses, const char *body, const char *shared, int options) {
    text key = {0};
    const char *const texts[] = {clauses, body, shared};
    for (int k = 0; k < COUNT_OF(texts); k++) text_add_bytes(&key, texts[k], strlen(texts[k]) + 1);
    for (int k = 0; k < list->count; k++) text_add_bytes(&key, &(char){(char)list->clauses[k].type}, 1);
    text_site *own = NULL;
    const int status = key.failed ? fail_host_memory() : find_site(&key, body, shared, &own);
    text_free(&key);
    if (status) return status;

    if (own->shared.length)
        list->clauses[list->count++] = (shoal_clause){SHOAL_CLAUSE_USES, .name = "shared", .text = own->shared.bytes};
    shoal_clause *pointers[LOOP_CLAUSES + 1];
    for (int k = 0; k < list->count; k++) pointers[k] = &list->clauses[k];
    pointers[list->count] = NULL;
    return loop_run_compiled(&own->site, pointers, options & SHOAL_CHECK_SUBSCRIPTS);
}

int shoal_run_loop(const char *clauses, const char *body, const char *shared, int argument_count,
                   const shoal_argument *arguments, int options) {
    static const shoal_argument none[1];
    if (!shared) shared = "";
    TRY(lexeme_check_text(clauses, "a loop's list of clauses"));
    TRY(lexeme_check_text(body, "a loop's body"));
    TRY(lexeme_check_text(shared, "a loop's shared source"));
    if (argument_count < 0 || (argument_count && !arguments))
        return fail(SHOAL_ERROR_ARGUMENT, "a loop's arguments are NULL, or their count (%d) is negative",
                    argument_count);
    if (options & ~SHOAL_CHECK_SUBSCRIPTS)
        return fail(SHOAL_ERROR_ARGUMENT, "a loop's options are 0 or SHOAL_CHECK_SUBSCRIPTS, not %d", options);
    clause_list list;
    int status = clause_list_read(&list, clauses, argument_count, arguments ? arguments : none);
    if (!status) status = run(&list, clauses, body, shared, options);
    free(list.strings);
    return status;
}
