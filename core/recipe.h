/* How a kernel is to be built and launched, and what a back end says it did. */
#ifndef LKS_CORE_RECIPE_H
#define LKS_CORE_RECIPE_H

#include "core/hash.h"

#include <stdbool.h>
#include <stddef.h>

typedef enum {
    LKS_BACKEND_REFERENCE,
    LKS_BACKEND_CPU,
    LKS_BACKEND_CUDA,
    LKS_BACKEND_OPENCL,
    LKS_BACKEND_COUNT
} lks_backend;
typedef enum { LKS_STRICT, LKS_FAST, LKS_ARITHMETIC_COUNT } lks_arithmetic;

extern const char *const lks_backend_names[LKS_BACKEND_COUNT];
extern const char *const lks_arithmetic_names[LKS_ARITHMETIC_COUNT];

enum { LKS_INFO_SIZE = 256, LKS_EDIT_SIZE = 512, LKS_MAX_EDITS = 4, LKS_CODE_PATH_SIZE = 4096 };
enum { LKS_FLAGS_SIZE = 512 };

/* A change to a port's source. `find` must occur exactly once, white space aside. */
typedef struct {
    char find[LKS_EDIT_SIZE];
    char replace[LKS_EDIT_SIZE];
} lks_edit;

/* None of this may change a bit of the result. Zero leaves each choice to the port. */
typedef struct {
    unsigned variant;    /* each value gives another division of the work */
    size_t batch;        /* most cells on the device at once */
    size_t memory;       /* most bytes on the device */
    size_t block_cells;  /* cells that a block of threads advances together */
    size_t cell_threads; /* threads that share one cell */
    bool divided;        /* unroll for several threads, even where one would be faster */
} lks_launch_shape;

#define LKS_PLUGIN_PREFIX "plugin:"
enum { LKS_PLUGIN_NAME_SIZE = 1024 };

/* The PATH of "plugin:PATH", or NULL for any other name. */
const char *lks_plugin_path(const char *name);

/* What a plug-in says of its port, which only a worker may load. All zero for a built-in port. */
typedef struct {
    lks_backend backend; /* whose memory it takes */
    bool fast_only, unmarked;
    lks_checksum checksum; /* of its library */
} lks_plugin_offer;

/* Recipes and reports hold no pointers, so that they can be sent between processes. */
typedef struct {
    lks_backend backend;
    lks_arithmetic arithmetic;
    bool staged;                   /* the build that records every stage's fields */
    bool metered;                  /* fill the report's `times` in every call */
    bool cold;                     /* compile even if the cache has the code */
    char compiler[LKS_INFO_SIZE];  /* for cpu; empty: the default */
    char flags[LKS_FLAGS_SIZE];    /* added to the arithmetic's own, separated by spaces */
    char code[LKS_CODE_PATH_SIZE]; /* exported source as compiled ahead of time, or empty */
    lks_edit edits[LKS_MAX_EDITS];
    size_t edit_count;
    lks_launch_shape launch;
    /* Ranks take a node's devices in turn: this one's place, and how many there are (0 is one). */
    unsigned device_turn, device_turns;
    /* Empty, or "plugin:PATH" for a port that takes the place of the back end's own. */
    char plugin[LKS_PLUGIN_NAME_SIZE];
    lks_plugin_offer offer;

    /* What audits vary. */
    char launcher[LKS_INFO_SIZE]; /* for cpu: words that start the port, built as a program */
    bool bare;                    /* for cpu: of the usual flags, only that for contraction */
    bool flush_to_zero;           /* for cpu */
    bool lenient;                 /* a failed self-test is only noted in the report */
    unsigned opencl_device;       /* from 1, among all platforms' devices; 0: the usual one */
    double time_limit;            /* s, for the build and for each call; 0: none */
} lks_recipe;

/* As --backend has it. */
const char *lks_recipe_name(const lks_recipe *recipe);

typedef enum {
    LKS_PHASE_ALLOCATION, /* and release */
    LKS_PHASE_UPLOAD,
    LKS_PHASE_DOWNLOAD,
    LKS_PHASE_KERNEL,
    LKS_PHASE_CALL, /* all of it, from host arrays to host arrays */
    LKS_PHASE_COUNT
} lks_phase;

/* Phases may overlap each other. Work that overlaps within one counts once. */
typedef struct {
    double seconds[LKS_PHASE_COUNT];
    size_t bytes[LKS_PHASE_COUNT]; /* allocated, or copied */
} lks_call_times;

typedef enum {
    LKS_CODE_FROM_DRIVER, /* which does not say whether it used a cache of its own */
    LKS_CODE_COMPILED,
    LKS_CODE_CACHED,
    LKS_CODE_BUILT_IN,
    LKS_CODE_GIVEN, /* the recipe's `code` */
    LKS_CODE_PLUGIN
} lks_code_origin;

typedef struct {
    char device[LKS_INFO_SIZE];
    char driver[LKS_INFO_SIZE];
    char compiler[LKS_INFO_SIZE];
    char flags[LKS_INFO_SIZE + LKS_FLAGS_SIZE];
    char broken_rule[LKS_INFO_SIZE];   /* what a lenient recipe's self-test found, or empty */
    char launch[LKS_INFO_SIZE];        /* of the last run */
    double build_seconds;              /* to plan, compile and self-test */
    double kernel_seconds;             /* of the last run, without transfers */
    size_t units;                      /* multiprocessors, or the host's threads */
    size_t device_index, device_count; /* among the suitable ones, from 0; both 0 on the host */
    bool under_mps;                    /* as far as the driver tells */
    lks_code_origin origin;
    lks_plugin_offer offer;
    lks_call_times times; /* of the last run, if the recipe is metered */
} lks_backend_report;

/* Seconds on a clock that never jumps. */
double lks_seconds(void);

#endif
