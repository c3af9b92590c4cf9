/* The files of a work folder, which AutoPrimeNet and people read and write too. */
#ifndef PRIMES_FOLDER_H
#define PRIMES_FOLDER_H

#include "bytes.h"

typedef struct folder {
    char *worktodo, *additions, *results;
    char *taken; /* worktodo.add, on its way into worktodo.txt */
    char *own;   /* held by the one process that works here */
    int own_file;
} folder;

/* Takes the folder for this process, and clears up after one that was killed. Close it even after a failure. */
int folder_open(folder *folder, const char *path);
void folder_close(folder *folder);

/* Takes PATH.lck, as AutoPrimeNet and mfaktc do, waiting while another program has it. Take worktodo's first. */
int folder_lock(const folder *folder, const char *path);
void folder_unlock(const char *path);

/* The rest need worktodo's lock. Reading first moves the lines of worktodo.add to the end of worktodo.txt. */
int folder_read(const folder *folder, bytes *worktodo);

/* Replaces worktodo.txt and removes a job's checkpoints, as one step: a kill leaves both done or neither. */
int folder_write(const folder *folder, const bytes *worktodo, const char *checkpoint_stem);

#endif
