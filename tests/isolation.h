/* Cases that need a library that has not started, or that leave it unusable. A suite that has one must have no other
   kind, so that its own process never starts a device. */
#ifndef TESTS_ISOLATION_H
#define TESTS_ISOLATION_H

#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "suite.h"

enum { HANG_SECONDS = 300 };

/* Defines a case that runs in a child process. There, a failed assertion aborts. */
#define ISOLATED_TEST(name)                                                  \
    static void name##_child(void);                                          \
    TEST(name) { assert_int_equal(status_of_child(name##_child, exit), 0); } \
    static void name##_child(void)

/* The child leaves by `leave`: exit, or _exit where it must not run its parent's exit handlers. */
static inline int status_of_child(void (*run)(void), void (*leave)(int)) {
    fflush(NULL);
    const pid_t child = fork();
    if (child == 0) {
        setenv("CMOCKA_TEST_ABORT", "1", 1);
        for (int fault = SIGILL; fault <= SIGSEGV; fault++)
            signal(fault, SIG_DFL); /* cmocka's would resume the suite */
        alarm(HANG_SECONDS);
        run();
        leave(0);
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static inline void assert_usable(void) {
    int total = 0;
    assert_ok(shoal_eval_read(&total, 1, "100 + 100"));
    assert_int_equal(total, 200);
}

#endif
