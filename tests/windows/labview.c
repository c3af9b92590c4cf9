/* Uses the flat interface as LabVIEW does: loaded by name, from changing threads, and unloaded with work left open. */
#define WIN32_LEAN_AND_MEAN
#include <locale.h>
#include <shoal/flat.h>
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

static HMODULE library;
#define FLAT(name) ((__typeof__(shoal_flat_##name) *)(void (*)(void))GetProcAddress(library, "shoal_flat_" #name))

static long long frame, result;
static int status;

static void add(void) {
    const double hundred = 100;
    double sum = 0;
    status = FLAT(add_float64)(&hundred, 1, &hundred, 1, &sum, 1);
    printf("sum %d\n", (int)sum);
}

/* So large a copy is shared among the worker threads. */
static void make_frame(void) {
    enum { ROWS = 1 << 21, COLUMNS = 4 };
    static short values[ROWS][COLUMNS];
    for (int k = 0; k < ROWS * COLUMNS; k++) values[k / COLUMNS][k % COLUMNS] = (short)(k % 8 * 10);
    status = FLAT(create)("int16", (long long[]){ROWS, COLUMNS}, 2, &frame);
    if (!status) status = FLAT(write_int16)(frame, -1, values[0], (long long)ROWS * COLUMNS);
}

static void average_columns(void) {
    int means[4] = {0};
    status = FLAT(eval)("mean(a, axis=0) * 0.5", "a", &frame, 1, "", NULL, 0, &result, 1);
    if (!status) status = FLAT(read_int32)(result, -1, means, 4);
    printf("means %d %d %d %d\n", means[0], means[1], means[2], means[3]);
}

static void transform(void) {
    double bins[6] = {0};
    status = FLAT(fft)("rfft", result, 0, &result);
    if (!status) status = FLAT(read_complex128)(result, -1, bins, 3);
    printf("bins");
    for (int k = 0; k < 6; k++) printf(" %.0f", bins[k] + 0.0);
    printf("\n");
}

static void run_loop(void) {
    const float a[] = {1, 2, 3};
    float c[3] = {0};
    double gain = 4;
    status = FLAT(loop_float32)("range(i, 0, 3), in(a, 3), out(c, 3), val(gain)", "c[i] = a[i] * gain * 1.5;", "", a, 3,
                                NULL, 0, c, 3, "gain", &gain, 1, 0);
    printf("loop %.0f %.0f %.0f\n", c[0], c[1], c[2]);
}

static void use_stale_handle(void) {
    status = FLAT(free_all)();
    printf("stale %s\n", FLAT(read_int32)(frame, 0, &(int){0}, 1) ? "refused" : "accepted");
}

static void reload(void) {
    FreeLibrary(library);
    library = LoadLibraryA("shoal.dll");
}

static DWORD WINAPI call(void *step) {
    (*(void (**)(void))step)();
    return 0;
}

int main(void) {
    static void (*steps[])(void) = {add,    make_frame, reload, average_columns, transform, run_loop, use_stale_handle,
                                    reload, add};
    if (!setlocale(LC_NUMERIC, "German") || !(library = LoadLibraryA("shoal.dll"))) return 2;
    for (size_t k = 0; k < sizeof steps / sizeof *steps && !status; k++) {
        HANDLE thread = CreateThread(NULL, 0, call, &steps[k], 0, NULL);
        WaitForSingleObject(thread, INFINITE);
        CloseHandle(thread);
    }
    char message[2048];
    if (status && !FLAT(error)(status, message, sizeof message)) puts(message);
    FreeLibrary(library);
    return status != 0;
}
