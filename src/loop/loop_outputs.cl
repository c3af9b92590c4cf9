/* The outputs that an iteration adds to: faults, lists and bins. They need only 32-bit atomics, which every card has.
 */

/* A 64-bit total is two words. Each carry is passed on by the thread that caused it, so it is right once all are done.
   These return the low word's old value. */
#define DEFINE_ADDITIONS(name, space)                                                                                 \
    INLINE u32 name##_u32(space u32 *word, u32 value) { return atomic_add(word, value); }                             \
    INLINE u32 name##_u64(space u32 *words, u64 value) {                                                              \
        const u32 before = atomic_add(words, (u32)value), high = (u32)(value >> 32) + (before + (u32)value < before); \
        if (high) atomic_add(words + 1, high);                                                                        \
        return before;                                                                                                \
    }
DEFINE_ADDITIONS(add_global, GLOBAL)

/* An iteration keeps its first fault, and records it when it ends. */
typedef struct {
    int token;
    i64 value;
} fault;

INLINE void raise_fault(fault *own_fault, int token, i64 value) {
    if (own_fault->token) return;
    own_fault->token = token;
    own_fault->value = value;
}

INLINE i64 checked(fault *own_fault, i64 subscript, i64 extent, int token) {
    if ((u64)subscript < (u64)extent) return subscript;
    raise_fault(own_fault, token, subscript);
    return 0;
}

INLINE void record_fault(GLOBAL fault_record *faults, const fault *own, const i64 *index) {
    if (*(volatile GLOBAL u32 *)faults >= FAULT_RECORDS) return;
    const u32 place = add_global_u32((GLOBAL u32 *)faults, 1) + 1;
    if (place > FAULT_RECORDS) return;
    faults[place].token = own->token;
    faults[place].value = own->value;
    for (int k = 0; k < RANGES; k++) faults[place].index[k] = index[k];
}

#define BEGIN_ITERATION                                          \
    fault first_fault = {0, 0}, *const own_fault = &first_fault; \
    int broke;                                                   \
    u32 spare = 0;
#define END_ITERATION                                              \
    if (first_fault.token) record_fault(faults, own_fault, index); \
    return broke;

/* Records arrive in any order, and the host sorts them. Those past the capacity are only counted. */
INLINE void append(GLOBAL u64 *records, i64 capacity, i64 iteration, u64 bits) {
    const i64 place = (i64)add_global_u64((GLOBAL u32 *)records, 1) + 1;
    if (place > capacity) return;
    records[2 * place] = iteration;
    records[2 * place + 1] = bits;
}
#define DEFINE_BITS(type)                   \
    INLINE u64 bits_of_##type(type value) { \
        union {                             \
            u64 bits;                       \
            type value;                     \
        } both = {0};                       \
        both.value = value;                 \
        return both.bits;                   \
    }
DEFINE_BITS(f32)
#if HAS_DOUBLES
DEFINE_BITS(f64)
#endif
#define EMIT_WHOLE(k, type, value) append(given##k, capacity##k, position_of(index, plan), (u64)(type)(value))
#define EMIT_REAL(k, type, value) \
    append(given##k, capacity##k, position_of(index, plan), JOIN(bits_of_, type)((type)(value)))

/* bins.h says where bins are kept. */
#ifdef CPU
#ifdef __clang__
#define ADD_TO_f64(k, bin, value) (given##k[copy * BIN_COUNT##k + (bin)] += (value))
#else
/* Hides how the address was made, or gcc adds the copy's offset afresh to every bin. */
INLINE void *settled(void *address) {
    __asm__("" : "+r"(address));
    return address;
}
#define ADD_TO_f64(k, bin, value) (((__typeof__(given##k))settled(given##k + copy * BIN_COUNT##k))[bin] += (value))
#endif
#define ADD_TO_u32 ADD_TO_f64
#define ADD_TO_u64 ADD_TO_f64
#else
#define EXACT_BINS(k) (GLOBAL u32 *)given##k, STORED_BINS(k), words + CACHE##k, (int)place##k
#define STORED_BINS(k) (BIN_COUNT##k ? BIN_COUNT##k : 1)
#define ADD_TO_f64(k, bin, value) add_exactly(EXACT_BINS(k), (u32)(bin), value)
#if INTEGER_WORDS
DEFINE_ADDITIONS(add_local, LOCAL)
#define ADD_TO_u32(k, bin, value) add_local_u32(words + (int)place##k + (int)(bin), value)
#define ADD_TO_u64(k, bin, value) add_local_u64(words + (int)place##k + 2 * (int)(bin), value)
#else
#define ADD_TO_u32(k, bin, value) add_global_u32(given##k + (bin), value)
#define ADD_TO_u64(k, bin, value) add_global_u64((GLOBAL u32 *)(given##k + (bin)), value)
#endif
#endif
