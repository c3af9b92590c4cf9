/* Helpers for operations on the real type T. */

/* Python's %: the result has the divisor's sign. */
INLINE T OF(remainder)(T a, T b) {
    const T rest = MATH2(fmod, a, b);
    if (rest == 0) return MATH2(copysign, (T)0, b);
    return (rest < 0) != (b < 0) ? rest + b : rest;
}

/* floor(a / b) would be wrong where the quotient rounds up to a whole number, so the exact remainder comes off first.
 */
INLINE T OF(floor_divide)(T a, T b) {
    if (b == 0) return a / b;
    const T rest = MATH2(fmod, a, b);
    const T quotient = (a - rest) / b - (T)(rest != 0 && (rest < 0) != (b < 0));
    if (quotient == 0) return MATH2(copysign, (T)0, a / b);
    const T below = MATH1(floor, quotient);
    return quotient - below > (T)0.5f ? below + 1 : below;
}
