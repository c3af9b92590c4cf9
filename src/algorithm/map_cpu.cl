/* A task takes PIECES elements. */
#define PARAMETERS(X) X(result *restrict, out) X(i64, count) SOURCE(X)

KERNEL {
    const i64 at = group_index() * PIECES;
    source_fill(at, smaller(PIECES, count - at), out + at SOURCE(PASS));
}
