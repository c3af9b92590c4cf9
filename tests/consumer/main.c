/* The main job as a user would write it, in C or C++: a frame's column means by a loop, and again by a formula. */
#include <shoal.h>
#include <stdio.h>

int main(void) {
    const short frame[2][3] = {{1, 2, 3}, {5, 6, 9}};
    int sums[3] = {0};
    shoal_for((range(r, 0, 2), range(c, 0, 3), in(frame, 2, 3), sum(sums, 3)), { sums[c] += frame[r][c]; });
    printf("%g %g %g\n", sums[0] / 2.0, sums[1] / 2.0, sums[2] / 2.0);

    double means[3];
    shoal_array *a = shoal_from(&frame[0][0], 2, 3);
    const int status = shoal_eval_read(means, 3, "mean(a, axis=0)", a);
    if (status)
        puts(shoal_error());
    else
        printf("%g %g %g\n", means[0], means[1], means[2]);
    shoal_free(a);
    return status;
}
