/* A thread that works through numbered tasks, in order, while its owner waits for a device. */
#ifndef LKS_RUNNER_GUARD_AHEAD_H
#define LKS_RUNNER_GUARD_AHEAD_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    void (*work)(void *context, size_t task);
    void *context;
    size_t tasks;
    /* Zeros at first: */
    size_t done;
    atomic_bool wanted;
    pthread_t thread;
} lks_ahead;

/* If there is no thread to be had, no task gets done. */
void lks_ahead_start(lks_ahead *ahead);

/* Waits for the task in hand, and returns how many are done. It need not have been started. */
size_t lks_ahead_stop(lks_ahead *ahead);

#endif
