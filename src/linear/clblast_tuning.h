/* The parameters of CLBlast's kernel Xgemm for an H100, which is missing from its own table in version 1.5.3.

   Milliseconds for a product of 8192x8192, with CLBlast's choice and with these, the best of 32 and of 14 tried: 32.7
   and 23.2 in float32; 85.8 and 53.7 in float64. They also win at 1500, 2048 and 4096. */
#ifndef LINEAR_CLBLAST_TUNING_H
#define LINEAR_CLBLAST_TUNING_H

/* Each one's name, its value in float32, and in float64. */
/* clang-format off */
#define H100_GEMM(X) \
    X(GEMMK, 0, 0)     X(KREG, 1, 1)      /* the kind of kernel */ \
    X(MWG, 128, 64)    X(NWG, 64, 64)     /* a group's tile */ \
    X(KWG, 32, 16)     X(KWI, 8, 8)       /* its depth, and how much of that is unrolled */ \
    X(MDIMC, 16, 16)   X(NDIMC, 8, 8)     /* the group's threads, as they compute */ \
    X(MDIMA, 32, 32)   X(NDIMB, 16, 32)   /* and as they load */ \
    X(SA, 1, 1)        X(SB, 1, 1)        /* operands pass through local memory */ \
    X(STRM, 1, 1)      X(STRN, 1, 1)      /* neighbouring threads take neighbouring vectors */ \
    X(VWM, 4, 2)       X(VWN, 4, 2)       /* of this many elements */
/* clang-format on */

#endif
