/* Where the points lie between kernels.

   The words, two to a complex point, form a matrix of HEIGHT rows and WIDTH columns. Once the columns are transformed,
   the rows for the frequencies f and -f make a couple, since a real square needs both: side 0 holds the first, and
   side 1 the conjugate of the second. A cell is a couple's four points in a strip of two columns. So a group that has a
   strip, and one that has a couple, both move whole cells of 64 bytes, and every kernel works in place. The cells of
   BAND couples are interleaved, which shares the cost of scattered access between the two kinds of kernel. */
#define STRIPS (WIDTH / 2)

SHOAL_FUNCTION unsigned point_at(unsigned couple, int side, unsigned column) {
    const unsigned cell = (couple / BAND * STRIPS + column / 2) * BAND + couple % BAND;
    return 4 * cell + 2 * side + column % 2;
}

/* How far each couple and each column moves a point, in steps of whole bands and strips. */
#define COUPLE_STEP (4 * STRIPS)
#define COLUMN_STEP (2 * BAND)
