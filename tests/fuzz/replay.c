/* Feeds files to the fuzz target, where there is no libFuzzer. */
#include <stdint.h>
#include <stdio.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int main(int count, char **paths) {
    static uint8_t input[1 << 20];
    for (int k = 1; k < count; k++) {
        FILE *file = fopen(paths[k], "rb");
        if (!file) return 1;
        LLVMFuzzerTestOneInput(input, fread(input, 1, sizeof input, file));
        fclose(file);
    }
    printf("%d inputs\n", count - 1);
    return 0;
}
