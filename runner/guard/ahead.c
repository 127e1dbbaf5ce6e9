#include "runner/guard/ahead.h"

static void *work_ahead(void *context)
{
    lks_ahead *ahead = context;
    while (ahead->done < ahead->tasks && atomic_load(&ahead->wanted))
        ahead->work(ahead->context, ahead->done++);
    return NULL;
}

void lks_ahead_start(lks_ahead *ahead)
{
    atomic_store(&ahead->wanted, true);
    if (pthread_create(&ahead->thread, NULL, work_ahead, ahead) != 0)
        atomic_store(&ahead->wanted, false);
}

size_t lks_ahead_stop(lks_ahead *ahead)
{
    if (atomic_exchange(&ahead->wanted, false))
        pthread_join(ahead->thread, NULL);
    return ahead->done;
}
