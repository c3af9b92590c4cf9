#include "xml_text.h"

#include <stdbool.h>
#include <stdint.h>

/* The bytes of the character that starts here, or 0 if there is none that XML allows. */
static int character_length(const unsigned char *text) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    if (*text < 0x80) return 1;
    if (*text < 0xC0 || *text >= 0xF8) return 0;
    const int length = *text >= 0xF0 ? 4 : *text >= 0xE0 ? 3 : 2;
    uint32_t code = *text & 0x7FU >> length;
    for (int k = 1; k < length; k++) {
        if (text[k] >> 6 != 2) return 0;
        code = code << 6 | (text[k] & 0x3F);
    }
    const bool is_barred = (code >= 0xD800 && code < 0xE000) || code == 0xFFFE || code == 0xFFFF || code > 0x10FFFF;
    return code < smallest[length] || is_barred ? 0 : length;
}

static const char *substitute(unsigned char byte) {
    switch (byte) {
    case '<': return "&lt;";
    case '>': return "&gt;";
    case '&': return "&amp;";
    default: return byte < ' ' ? " " : NULL;
    }
}

void xml_text_write(FILE *to, const char *text, size_t limit) {
    const unsigned char *at = (const unsigned char *)text;
    for (size_t written = 0; *at && written < limit; written++) {
        const int length = character_length(at);
        const char *instead = length ? substitute(*at) : "&#xFFFD;";
        if (instead)
            fputs(instead, to);
        else
            fwrite(at, 1, (size_t)length, to);
        at += length ? length : 1;
    }
    if (*at) fputs("&#x2026;", to);
}
