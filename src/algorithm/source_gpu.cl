/* Reading a source, and writing results, on a GPU: WIDTH adjacent elements at a time, in one access each. */

/* Compilers split a struct of narrow elements into several accesses, but keep these whole. */
typedef u8 bytes1;
typedef u16 bytes2;
typedef u32 bytes4;
typedef uint2 bytes8;
typedef uint4 bytes16;

#if CUDA
#define count_bits __popc
#else
#define count_bits popcount
#endif

#define FETCH(type, size, name, offset) \
    union {                             \
        bytes##size whole;              \
        type lanes[WIDTH];              \
    } name##_vector;                    \
    name##_vector.whole = *(GLOBAL const bytes##size *)(name + (offset));
#define FETCHED(name) name##_vector.lanes[k]
#define LANE (SOURCE_IS_EVEN ? k : 0)
#define FLAT_LANE (at + k)

#if SOURCE_RANK
#define LOCATE(flat)                                                               \
    position c[SOURCE_RANK];                                                       \
    c[0] = (position)(flat);                                                       \
    UNROLL                                                                         \
    for (int axis = SOURCE_RANK - 1; axis > 0; axis--) {                           \
        const position outer = JOIN(divide_, position)(c[0], space.extents[axis]); \
        c[axis] = c[0] - outer * (position)space.extents[axis].value;              \
        c[0] = outer;                                                              \
    }
#endif

/* The coordinates are found once a vector, or else for each of its lanes. */
#if SOURCE_IS_EVEN
#define LOCATE_VECTOR LOCATE(at)
#else
#define LOCATE_VECTOR
#endif
#if SOURCE_RANK && !SOURCE_IS_EVEN
#define LOCATE_LANE LOCATE(smaller(at + k, space.count - 1))
#else
#define LOCATE_LANE
#endif

/* `at` is a multiple of WIDTH, inside the source. Values past the source's end mean nothing. `for_lane` sees each
   step's value, as v0, v1 and so on. */
#define LOAD_VECTOR(values, for_lane) \
    LOCATE_VECTOR                     \
    SOURCE_FETCH                      \
    UNROLL                            \
    for (int k = 0; k < WIDTH; k++) { \
        LOCATE_LANE                   \
        SOURCE_COMPUTE(values[k])     \
        for_lane                      \
    }

/* clang-format off */
#ifndef SOURCE_SWEEPS
INLINE void source_load(i64 at, value *values SOURCE(DECLARE)) { LOAD_VECTOR(values, ) }
#endif

/* The same, with a second step of the source, whose type is `partial`. */
#ifdef SECOND_STEP
INLINE void pair_load(i64 at, value *values, partial *seconds SOURCE(DECLARE)) {
    LOAD_VECTOR(values, seconds[k] = JOIN(v, SECOND_STEP);)
}
#endif
/* clang-format on */

#if RESULT_BYTES <= 16
INLINE void store_results(GLOBAL result *to, const result *results) {
    union {
        JOIN(bytes, RESULT_BYTES) whole;
        result lanes[WIDTH];
    } vector;
    UNROLL
    for (int k = 0; k < WIDTH; k++) vector.lanes[k] = results[k];
    *(GLOBAL JOIN(bytes, RESULT_BYTES) *)to = vector.whole;
}
#endif
