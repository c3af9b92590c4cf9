/* A libFuzzer target: no text may crash or hang the translator. From the repository's root, after `make`:

   clang -g -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -D_GNU_SOURCE -Iinclude -Isrc \
       tests/fuzz/translator.c $(find src/dialect -name '*.c') src/base/text.c src/base/error.c build/embedded.c \
       -o build/fuzz
   build/fuzz -dict=tests/fuzz/c.dict -max_len=400 -timeout=5 -max_total_time=180 "$(mktemp -d)" tests/fuzz/cases

   An input is a shared block, a `@`, and a body. Add what it finds to cases/, which test_translator.py replays. */
#include <stdlib.h>
#include <string.h>

#include "dialect/effects.h"
#include "dialect/translate.h"

static int write_given(translator *t, int at) {
    translate_name(t->out, &t->unit->tokens[at]);
    return at + 1;
}

static void translate_everywhere(const unit *unit) {
    static const dialect dialects[] = {DIALECT_CPU, DIALECT_OPENCL, DIALECT_CUDA};
    for (int k = 0; k < COUNT_OF(dialects); k++) {
        const device device = {.dialect = dialects[k], .has_doubles = true};
        text out = {0};
        translator t = {.unit = unit, .device = &device, .out = &out, .write_given = write_given};
        translate_file_scope(&t);
        translate_range(&t, unit->block, unit->token_count - 1);
        for (int at = 0; at < unit->token_count; at++)
            if (token_is_any(&unit->tokens[at], "assert __assert_fail") && token_is(&unit->tokens[at + 1], "("))
                unit_describe_assertion(unit, at, &out);
        text_free(&out);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const given[] = {"i", "x"};
    text input = {0};
    text_add_bytes(&input, data, size);
    if (input.failed) return 0;
    char *split = strchr(input.bytes, '@');
    if (split) *split = 0;
    for (int is_cplusplus = 0; is_cplusplus < 2; is_cplusplus++) {
        unit unit;
        if (!unit_read(&unit, split ? input.bytes : "", split ? split + 1 : input.bytes, given, 2, is_cplusplus))
            translate_everywhere(&unit);
        unit_free(&unit);
    }
    text_free(&input);
    return 0;
}
