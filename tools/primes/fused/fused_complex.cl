/* Complex arithmetic, for the generated butterflies and the kernels. */
typedef shoal_complex128 number;

SHOAL_FUNCTION number pair(double re, double im) {
    const number made = {re, im};
    return made;
}

SHOAL_FUNCTION number add(number a, number b) { return pair(a.re + b.re, a.im + b.im); }
SHOAL_FUNCTION number subtract(number a, number b) { return pair(a.re - b.re, a.im - b.im); }
SHOAL_FUNCTION number conjugate(number a) { return pair(a.re, -a.im); }

/* Times -i, which is a quarter of a turn in the direction of all the roots. */
SHOAL_FUNCTION number quarter_turn(number a) { return pair(a.im, -a.re); }

SHOAL_FUNCTION number add_scaled(number a, double scale, number b) {
    return pair(fma(scale, b.re, a.re), fma(scale, b.im, a.im));
}

SHOAL_FUNCTION number multiply(number a, number b) {
    return pair(fma(a.re, b.re, -(a.im * b.im)), fma(a.re, b.im, a.im * b.re));
}

SHOAL_FUNCTION number multiply_add(number a, number b, number c) {
    return pair(fma(a.re, b.re, fma(-a.im, b.im, c.re)), fma(a.re, b.im, fma(a.im, b.re, c.im)));
}
