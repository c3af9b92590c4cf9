/* string.h, and ctype.h in the C locale. */
#ifdef CUDA
typedef any_pointer c_pointer;
#else
typedef void *c_pointer;
#endif
#ifdef CPU
#define c_memcpy(to, from, bytes) __builtin_memcpy(to, from, bytes)
#define c_memmove(to, from, bytes) __builtin_memmove(to, from, bytes)
#define c_memset(to, byte, bytes) __builtin_memset(to, byte, bytes)
#else
INLINE c_pointer c_memcpy(void *to, const void *from, u64 bytes) {
    for (u64 k = 0; k < bytes; k++) ((u8 *)to)[k] = ((const u8 *)from)[k];
    return to;
}
INLINE c_pointer c_memmove(void *to, const void *from, u64 bytes) {
    if ((u8 *)to <= (const u8 *)from) return c_memcpy(to, from, bytes);
    while (bytes--) ((u8 *)to)[bytes] = ((const u8 *)from)[bytes];
    return to;
}
INLINE c_pointer c_memset(void *to, i32 byte, u64 bytes) {
    for (u64 k = 0; k < bytes; k++) ((u8 *)to)[k] = (u8)byte;
    return to;
}
#endif
INLINE i32 c_memcmp(const void *a, const void *b, u64 bytes) {
    for (u64 k = 0; k < bytes; k++)
        if (((const u8 *)a)[k] != ((const u8 *)b)[k]) return ((const u8 *)a)[k] - ((const u8 *)b)[k];
    return 0;
}
INLINE c_pointer c_memchr(const void *bytes, i32 wanted, u64 count) {
    for (u64 k = 0; k < count; k++)
        if (((const u8 *)bytes)[k] == (u8)wanted) return (void *)((const u8 *)bytes + k);
    return NULL_POINTER;
}

typedef c_char *string_pointer;
INLINE c_size c_strlen(const c_char *string) {
    c_size length = 0;
    while (string[length]) length++;
    return length;
}
INLINE i32 c_strncmp(const c_char *a, const c_char *b, u64 most) {
    for (u64 k = 0; k < most; k++)
        if (a[k] != b[k] || !a[k]) return (u8)a[k] - (u8)b[k];
    return 0;
}
INLINE i32 c_strcmp(const c_char *a, const c_char *b) { return c_strncmp(a, b, ~(u64)0); }
INLINE string_pointer c_strchr(const c_char *string, i32 wanted) {
    for (; *string != (c_char)wanted; string++)
        if (!*string) return NULL_POINTER;
    return (c_char *)string;
}
INLINE string_pointer c_strcpy(c_char *to, const c_char *from) {
    return (c_char *)c_memcpy(to, from, c_strlen(from) + 1);
}

INLINE i32 c_isupper(i32 c) { return (u32)c - 'A' < 26; }
INLINE i32 c_islower(i32 c) { return (u32)c - 'a' < 26; }
INLINE i32 c_isalpha(i32 c) { return c_islower(c | 32); }
INLINE i32 c_isdigit(i32 c) { return (u32)c - '0' < 10; }
INLINE i32 c_isalnum(i32 c) { return c_isalpha(c) | c_isdigit(c); }
INLINE i32 c_isxdigit(i32 c) { return c_isdigit(c) | ((u32)(c | 32) - 'a' < 6); }
INLINE i32 c_isblank(i32 c) { return (c == ' ') | (c == '\t'); }
INLINE i32 c_isspace(i32 c) { return (c == ' ') | ((u32)c - '\t' < 5); }
INLINE i32 c_isprint(i32 c) { return (u32)c - ' ' < 95; }
INLINE i32 c_isgraph(i32 c) { return (u32)c - '!' < 94; }
INLINE i32 c_iscntrl(i32 c) { return ((u32)c < 32) | (c == 127); }
INLINE i32 c_ispunct(i32 c) { return c_isgraph(c) & !c_isalnum(c); }
INLINE i32 c_isascii(i32 c) { return (u32)c < 128; }

/* Like glibc's, these take a negative char, other than EOF, as the byte that it is. */
INLINE i32 as_byte(i32 c) { return c < -1 && c >= -128 ? c + 256 : c; }
INLINE i32 c_tolower(i32 c) { return c_isupper(c) ? c + 32 : as_byte(c); }
INLINE i32 c_toupper(i32 c) { return c_islower(c) ? c - 32 : as_byte(c); }

/* glibc's macros pick one of these bits from a table's entry. */
enum {
    CLASS_ISblank = 1,
    CLASS_IScntrl = 2,
    CLASS_ISpunct = 4,
    CLASS_ISalnum = 8,
    CLASS_ISupper = 0x100,
    CLASS_ISlower = 0x200,
    CLASS_ISalpha = 0x400,
    CLASS_ISdigit = 0x800,
    CLASS_ISxdigit = 0x1000,
    CLASS_ISspace = 0x2000,
    CLASS_ISprint = 0x4000,
    CLASS_ISgraph = 0x8000
};
#define CLASS_BIT(name) c_is##name(c) * CLASS_IS##name
INLINE u16 c___character_classes(i32 c) {
    return CLASS_BIT(blank) | CLASS_BIT(cntrl) | CLASS_BIT(punct) | CLASS_BIT(alnum) | CLASS_BIT(upper) |
           CLASS_BIT(lower) | CLASS_BIT(alpha) | CLASS_BIT(digit) | CLASS_BIT(xdigit) | CLASS_BIT(space) |
           CLASS_BIT(print) | CLASS_BIT(graph);
}
