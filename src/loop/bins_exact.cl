/* A floating-point bin on a GPU is an exact sum, in LIMBS signed digits of 32 bits. Whichever thread makes a digit
   overflow passes the carry on, so the sum is right once all are done. Digit d of bin b is the word d * count + b. One
   more word has a flag for each infinity, and a NaN sets both. */
enum { PLUS_INFINITY = 1, MINUS_INFINITY = 2 };
