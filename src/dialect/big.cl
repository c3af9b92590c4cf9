/* Spells for devices the macros that shoal/big/big_host.h describes, and the three functions that take any memory or
   any width. Before this come BIG_WIDTHS(X, name), which lists X(name, bits), and BIG_TYPE(bits).

   The algorithms follow once for each width, with `n` defined as its limbs and BITS as its bits. On a GPU the functions
   on values are overloaded. gcc's C cannot overload, so a translated body calls them through BIG_CALL. */
#define SHOAL_CAST_(type, value) ((type)(value))
#define SHOAL_ROUNDED_(x)
#define SHOAL_ROOM_ n
#define SHOAL_DO_(name, ...) JOIN(shoal_limbs_##name##_, n)(__VA_ARGS__)
#define SHOAL_DO_ON_2_(name, ...) shoal_limbs_##name##_2(__VA_ARGS__)
#define SHOAL_SMALL_(type, name, ...) INLINE type JOIN(shoal_limbs_##name##_, n)(__VA_ARGS__)
#define SHOAL_LARGE_(type, name, ...) SHOAL_LINKAGE_ type JOIN(shoal_limbs_##name##_, n)(__VA_ARGS__)
#define SHOAL_WRAPPED_(function, ...) JOIN(function, n)(__VA_ARGS__)
#define SHOAL_ROLLED_ ROLLED
#define SHOAL_FORCED_
#define SHOAL_INLINE_ INLINE
#define shoal_number_ BIG_TYPE(BITS)

/* A call would move a GPU's operands out of registers. On a CPU it costs little, and saves much compiling. */
#if defined(CPU) || defined(POINTERS_FLAT)
#define SHOAL_DEFINE_(type, name, ...) static inline type JOIN(shoal_limbs_##name##_, n)(__VA_ARGS__)
#define SHOAL_INLINED_ static inline
#else
#define SHOAL_DEFINE_ SHOAL_SMALL_
#define SHOAL_INLINED_ INLINE
#endif

/* SHOAL_LINKAGE_ is SHOAL_INLINED_ for a few limbs, and otherwise this. */
#if HAS_PTX
#define SHOAL_BIG_PTX_
#define SHOAL_CALLED_ static __attribute__((noinline))

/* Leaves a limb as it is, in a way that the assembler takes to depend on two others. */
INLINE void shoal_await(u32 *one, const u32 *two) {
    asm("lop3.b32 %0, %0, %1, %2, 0xF0;" : "+r"(*one) : "r"(two[0]), "r"(two[1]));
}
#else
#define SHOAL_CALLED_ SHOAL_INLINED_
#endif

#ifdef CPU
#define SHOAL_MATHS_(name) __builtin_##name
#define SHOAL_WRAPPER_(type, name) INLINE type JOIN(name##_, BITS)
#define BIG_CASE(name, bits) , BIG_TYPE(bits) : name##_##bits, BIG_TYPE(bits) * : name##_##bits
#define BIG_FIRST(first, ...) (first)
#define BIG_CALL(name, ...) _Generic(BIG_FIRST(__VA_ARGS__, 0) BIG_WIDTHS(BIG_CASE, name))(__VA_ARGS__)
#else
#define SHOAL_MATHS_(name) name
#define SHOAL_BIG_NARROW_
#define SHOAL_MULTIPLY_HIGH_ multiply_high_u64
#define BIG_CALL(name, ...) name(__VA_ARGS__)
#endif

#ifdef CUDA
#define SHOAL_LEADING_ZEROS_ __clz
#define SHOAL_WRAPPER_(type, name) INLINE type name
#elif defined(OPENCL)
#define SHOAL_LEADING_ZEROS_(limb) ((int)clz(limb))
#define SHOAL_WRAPPER_(type, name) INLINE __attribute__((overloadable)) type name
#endif

#ifdef CUDA
template <class T> INLINE void shoal_big_load(T *x, const uint32_t *limbs) {
    UNROLL
    for (int i = 0; i < sizeof(T) / 4; i++) x->limb[i] = limbs[i];
}
template <class T> INLINE void shoal_big_store(T x, uint32_t *limbs) {
    UNROLL
    for (int i = 0; i < sizeof(T) / 4; i++) limbs[i] = x.limb[i];
}
template <class T, class Other> INLINE void shoal_big_resize(T *x, Other other) {
    UNROLL
    for (int i = 0; i < sizeof(T) / 4; i++) x->limb[i] = i < sizeof other / 4 ? other.limb[i] : 0;
}
#else
/* Only a macro can take a pointer into any of OpenCL's kinds of memory. These outlast the names above. */
#define SHOAL_BIG_COPY_(to, from, count, member, value)                                                     \
    ({                                                                                                      \
        __typeof__(&*(to)) shoal_to_ = (to);                                                                \
        __typeof__(((void)0, (from))) shoal_from_ = (from);                                                 \
        _Pragma("unroll")                                                                                   \
        for (int shoal_at_ = 0; shoal_at_ < (int)sizeof(count) / 4; shoal_at_++) member[shoal_at_] = value; \
    })
#define shoal_big_load(x, limbs) SHOAL_BIG_COPY_(x, limbs, *shoal_to_, shoal_to_->SHOAL_LIMB_, shoal_from_[shoal_at_])
#define shoal_big_store(x, limbs) SHOAL_BIG_COPY_(limbs, x, shoal_from_, shoal_to_, shoal_from_.SHOAL_LIMB_[shoal_at_])
#define shoal_big_resize(x, other)                                \
    SHOAL_BIG_COPY_(x, other, *shoal_to_, shoal_to_->SHOAL_LIMB_, \
                    shoal_at_ < (int)sizeof shoal_from_ / 4 ? shoal_from_.SHOAL_LIMB_[shoal_at_] : 0)
#endif
