/* Threads, memory, time and the environment on Windows. */
#include "base/system.h"

#include <locale.h>
#include <malloc.h>
#include <process.h>
#include <stdlib.h>
#include <string.h>

#include "base/windows/wide.h"

/* Kernels keep their scratch on the stack, and a host's default is only 1 MiB. This is reserved, not filled. */
enum { STACK_BYTES = sizeof(void *) == 8 ? 8 << 20 : 2 << 20 };

void mutex_reset(mutex *lock) { InitializeSRWLock((SRWLOCK *)lock); }
void mutex_lock(mutex *lock) { AcquireSRWLockExclusive((SRWLOCK *)lock); }
bool mutex_try(mutex *lock) { return TryAcquireSRWLockExclusive((SRWLOCK *)lock); }
void mutex_unlock(mutex *lock) { ReleaseSRWLockExclusive((SRWLOCK *)lock); }
void condition_reset(condition *event) { InitializeConditionVariable((CONDITION_VARIABLE *)event); }
void condition_wake_all(condition *event) { WakeAllConditionVariable((CONDITION_VARIABLE *)event); }

void condition_wait(condition *event, mutex *lock) {
    SleepConditionVariableSRW((CONDITION_VARIABLE *)event, (SRWLOCK *)lock, INFINITE, 0);
}

typedef struct thread_start {
    void *(*run)(void *);
    void *context;
} thread_start;

static unsigned __stdcall run_thread(void *given) {
    const thread_start start = *(thread_start *)given;
    free(given);
    start.run(start.context);
    return 0;
}

bool system_start_thread(void *(*run)(void *), void *context) {
    thread_start *start = malloc(sizeof *start);
    if (!start) return false;
    *start = (thread_start){run, context};
    HANDLE thread =
        (HANDLE)_beginthreadex(NULL, STACK_BYTES, run_thread, start, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    if (thread)
        CloseHandle(thread);
    else
        free(start);
    return thread != NULL;
}

/* Windows has no fork. */
void system_on_fork(void (*reset)(void)) { (void)reset; }
void system_around_fork(void (*before)(void), void (*after)(void)) { (void)before, (void)after; }

int system_cores(void) {
    DWORD_PTR allowed, present;
    if (GetProcessAffinityMask(GetCurrentProcess(), &allowed, &present) && allowed != present)
        return __builtin_popcountll(allowed);
    return (int)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

uint64_t system_memory(void) {
    MEMORYSTATUSEX memory = {.dwLength = sizeof memory};
    GlobalMemoryStatusEx(&memory);
    return memory.ullTotalPhys < memory.ullTotalVirtual ? memory.ullTotalPhys : memory.ullTotalVirtual;
}

void *system_allocate(size_t bytes) { return _aligned_malloc(bytes, 128); }
void system_release(void *memory) { _aligned_free(memory); }

double system_time(void) {
    LARGE_INTEGER now, each_second;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&each_second);
    return (double)now.QuadPart / (double)each_second.QuadPart;
}

/* Sleep() takes up to 16 ms whatever it is asked for. Windows 10 and later have a finer timer. */
void system_sleep(double seconds) {
    enum { HIGH_RESOLUTION = 2 };
    HANDLE timer = CreateWaitableTimerExW(NULL, NULL, HIGH_RESOLUTION, TIMER_ALL_ACCESS);
    const LARGE_INTEGER from_now = {.QuadPart = -(LONGLONG)(seconds * 1e7)};
    if (timer && SetWaitableTimer(timer, &from_now, 0, NULL, NULL, FALSE))
        WaitForSingleObject(timer, INFINITE);
    else
        Sleep((DWORD)(seconds * 1e3));
    if (timer) CloseHandle(timer);
}

/* Callers keep what they are given, so each distinct value is kept for good. */
static const char *keep(text value) {
    typedef struct kept {
        text value;
        struct kept *next;
    } kept;
    static mutex lock = MUTEX_INITIAL;
    static kept *all;
    mutex_lock(&lock);
    kept *found = all;
    while (found && strcmp(found->value.bytes, value.bytes) != 0) found = found->next;
    if (!found && (found = malloc(sizeof *found))) {
        *found = (kept){value, all};
        all = found;
    } else {
        text_free(&value);
    }
    mutex_unlock(&lock);
    return found ? found->value.bytes : NULL;
}

/* getenv would miss what a host with another C runtime has set since it started. */
const char *system_setting(const char *name) {
    const wide_text wide_name = wide_of(name);
    const DWORD room = GetEnvironmentVariableW(wide_name.string, NULL, 0);
    wchar_t *wide_value = room > 1 ? calloc(room, sizeof *wide_value) : NULL;
    text value = {0};
    if (wide_value && GetEnvironmentVariableW(wide_name.string, wide_value, room) < room)
        text_add_wide(&value, wide_value);
    free(wide_value);
    if (value.length) return keep(value);
    text_free(&value);
    return NULL;
}

double system_read_double(const char *string, char **end) {
    const char point = *localeconv()->decimal_point;
    if (point == '.') return strtod(string, end);
    char local[1024], *local_end;
    size_t length = 0;
    for (; length + 1 < sizeof local && string[length] && string[length] != point; length++)
        local[length] = (char)(string[length] == '.' ? point : string[length]);
    local[length] = 0;
    const double number = strtod(local, &local_end);
    if (end) *end = (char *)string + (local_end - local);
    return number;
}

/* msvcrt.dll has one locale for all threads. Only hosts that MinGW built share it, and few of them change it. */
void *locale_use_plain(void) {
    char *before = *localeconv()->decimal_point == '.' ? NULL : strdup(setlocale(LC_NUMERIC, NULL));
    if (before) setlocale(LC_NUMERIC, "C");
    return before;
}

void locale_restore(void *before) {
    if (before) setlocale(LC_NUMERIC, before);
    free(before);
}
