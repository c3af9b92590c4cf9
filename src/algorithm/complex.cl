/* Helpers for operations on the complex type T, whose parts are of type PART. */

INLINE T OF(make)(PART re, PART im) {
    const T z = {re, im};
    return z;
}

INLINE T OF(add)(T a, T b) { return OF(make)(a.re + b.re, a.im + b.im); }
INLINE T OF(subtract)(T a, T b) { return OF(make)(a.re - b.re, a.im - b.im); }
INLINE T OF(multiply)(T a, T b) { return OF(make)(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re); }

/* Smith's method: scaling by the divisor's larger part keeps its squares from overflowing. */
INLINE T OF(divide)(T a, T b) {
    if (b.re == 0 && b.im == 0) return OF(make)(a.re / MATH1(fabs, b.re), a.im / MATH1(fabs, b.re));
    if (MATH1(fabs, b.re) >= MATH1(fabs, b.im)) {
        const PART ratio = b.im / b.re, scale = 1 / (b.re + b.im * ratio);
        return OF(make)((a.re + a.im * ratio) * scale, (a.im - a.re * ratio) * scale);
    }
    const PART ratio = b.re / b.im, scale = 1 / (b.im + b.re * ratio);
    return OF(make)((a.re * ratio + a.im) * scale, (a.im * ratio - a.re) * scale);
}

INLINE int OF(is_nan)(T a) { return a.re != a.re || a.im != a.im; }
INLINE int OF(equal)(T a, T b) { return a.re == b.re && a.im == b.im; }

/* NumPy orders by real part, then imaginary part. */
INLINE int OF(less)(T a, T b) {
    return !OF(is_nan)(a) && !OF(is_nan)(b) && (a.re < b.re || (a.re == b.re && a.im < b.im));
}

/* `a`, unless `b` beats it; a NaN beats everything. */
INLINE T OF(keeps)(T a, T b, int beaten) { return !OF(is_nan)(a) && (beaten || OF(is_nan)(b)) ? b : a; }

/* The larger part of the root comes from a sum without cancellation, and the smaller from dividing by it. */
INLINE T OF(sqrt)(T a) {
    const PART across = MATH1(fabs, a.re), up = MATH1(fabs, a.im);
    if (across == 0 && up == 0) return OF(make)(0, a.im);
    if (up != 0 && up == up / 2) return OF(make)(up, a.im);
    const PART scale = across > 1 || up > 1 ? 0.5f : 2; /* away from overflow, or from underflow */
    const PART x = across * scale * scale, y = up * scale * scale;
    const PART larger = MATH1(sqrt, (x + MATH2(hypot, x, y)) / 2) / scale, lesser = up / (2 * larger);
    return a.re >= 0 ? OF(make)(larger, MATH2(copysign, lesser, a.im))
                     : OF(make)(lesser, MATH2(copysign, larger, a.im));
}

/* Small whole exponents multiply, as in NumPy, so that 1j**2 is exactly -1. */
INLINE T OF(power)(T a, T b) {
    T result = OF(make)(1, 0);
    if (b.re == 0 && b.im == 0) return result;
    if (a.re == 0 && a.im == 0) return b.re > 0 ? OF(make)(0, 0) : OF(make)(a.re / a.re, a.re / a.re);
    if (b.im == 0 && MATH1(fabs, b.re) < 100 && b.re == (int)b.re) {
        int is_first = 1;
        for (int n = (int)MATH1(fabs, b.re); n; n >>= 1, a = OF(multiply)(a, a)) {
            if (!(n & 1)) continue;
            result = is_first ? a : OF(multiply)(result, a);
            is_first = 0;
        }
        return b.re < 0 ? OF(divide)(OF(make)(1, 0), result) : result;
    }
    const T exponent = OF(multiply)(b, OF(make)(MATH1(log, MATH2(hypot, a.re, a.im)), MATH2(atan2, a.im, a.re)));
    const PART size = MATH1(exp, exponent.re);
    if (exponent.im == 0) return OF(make)(size, exponent.im);
    return OF(make)(size * MATH1(cos, exponent.im), size * MATH1(sin, exponent.im));
}
