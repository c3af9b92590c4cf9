/* Lesson 1: copy two numbers to a device, add them there, and copy the sum back. */
#include <shoal.h>
#include <stdio.h>

int main(void) {
    const int first = 100, second = 100;
    int answer;

    shoal_array *a = shoal_from(&first, 1);
    shoal_array *b = shoal_from(&second, 1);
    shoal_array *sum = shoal_eval("a + b", a, b);
    if (shoal_read(sum, &answer, 1)) {
        fprintf(stderr, "%s\n", shoal_error());
        return 1;
    }
    printf("%d + %d = %d, on %s\n", first, second, answer, shoal_device_of(sum));

    shoal_free(sum);
    shoal_free(b);
    shoal_free(a);
    return 0;
}
