/* Run under mpirun: every rank checks that shared loops give it the plain loop's results. */
#include <shoal/mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(condition) \
    ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, shoal_error()), exit(1)))

static void check_results(int64_t n) {
    int64_t total = 7, bins[5] = {1, 2, 3, 4, 5}, earliest = -1, latest = -1, count = 0, list[40], share = 0;
    float half = 0.5f, table[2][3] = {{0}, {0, 0, 9}};
    int best = 0, low = 50;
    shoal_for((range(i, 0, n), across(MPI_COMM_WORLD), sum(total), sum(half), sum(bins, 5), maximum(best, earliest),
               minimum(low, latest), collect(list, 40, count), sum(table, 2, 3)),
              {
                  const int v = (int)(i * 7 % 10);
                  total += i, half += 0.5f, bins[i % 5]++, table[i % 2][i % 3]++;
                  if (v > best) best = v, earliest = i;
                  if (v <= low) low = v, latest = i;
                  if (i % 20 == 1) shoal_emit(list, i);
              });
    REQUIRE(total == 7 + n * (n - 1) / 2 && half == 0.5f * (float)(n + 1) && bins[4] == 5 + n / 5);
    REQUIRE(n < 10 || (best == 9 && earliest == 7 && low == 0 && latest == (n - 1) / 10 * 10));
    const int64_t sixths = n / 6;
    REQUIRE(count == (n + 18) / 20 && table[1][2] == (float)(9 + sixths));
    for (int64_t k = 0; k < count && k < 40; k++) REQUIRE(list[k] == 20 * k + 1);

    /* Each element is written by exactly one rank. */
    char *marks = calloc((size_t)n + 1, 1);
    shoal_for((range(i, 0, n), across(MPI_COMM_WORLD), out(marks, n)), { marks[i] = 1; });
    for (int64_t k = 0; k < n; k++) share += marks[k];
    MPI_Allreduce(&share, &total, 1, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
    REQUIRE(total == n);
    free(marks);
}

static void check_searches(void) {
    int64_t row = 0, column = 0;
    shoal_for((range(r, 3, 1LL << 40), range(c, 0, 1000), across(MPI_COMM_WORLD), first(row, column)), {
        if (r >= 2345 && c == r % 1000) break;
    });
    REQUIRE(row == 2345 && column == 345);
    shoal_for((range(r, 0, 500000), across(MPI_COMM_WORLD), first(row)), {
        if (r < 0) break;
    });
    REQUIRE(row == 500000);
}

static void check_that_all_hear_of_a_failure(int rank, int size) {
    int cell = 0, rc;
    const int *cells = rank == size - 1 ? NULL : &cell;
    shoal_for((range(i, 0, 9), across(MPI_COMM_WORLD), in(cells, 1), status(rc)), {});
    REQUIRE(rc == SHOAL_ERROR_ARGUMENT && strstr(shoal_error(), "`cells` is NULL"));
    shoal_for((range(i, 0, 9 + rank), across(MPI_COMM_WORLD), status(rc)), {});
    REQUIRE(size == 1 ? rc == 0 : rc == SHOAL_ERROR_LOOP && strstr(shoal_error(), "different outer ranges"));
}

int main(int count, char **arguments) {
    int rank, size;
    MPI_Init(&count, &arguments);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    const int64_t sizes[] = {0, 2, 700, 100003};
    for (int k = 0; k < 4; k++) check_results(sizes[k]);
    check_searches();
    check_that_all_hear_of_a_failure(rank, size);
    printf("rank %d agrees\n", rank);
    return MPI_Finalize();
}
