/* The opencl back end. It takes a GPU with doubles, or failing that another such device;
 * LOCKSTEP_OPENCL_DEVICE narrows the choice to names that contain it. Drivers cache their code. */
#include "gpu/device.h"
#include "gpu/opencl/opencl_api.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_LISTED = 16, CPU_MEMORY = 256 << 20 };

typedef struct {
    lks_opencl_api api;
    void *id, *context, *queue, *program;
} opencl;

static lks_status check(int result, const char *action, lks_error *err)
{
    if (result == 0)
        return LKS_OK;
    return lks_fail(err, result == CL_MEM_OBJECT_ALLOCATION_FAILURE ? LKS_ENOMEM : LKS_EDEVICE,
                    "opencl: %s: error %d", action, result);
}

/* A property that is 32 or 64 bits wide; 0 if the device lacks it. */
static size_t number_of(const opencl *cl, void *id, unsigned name)
{
    union {
        uint32_t narrow;
        uint64_t wide;
    } value = {0};
    size_t bytes = 0;
    if (cl->api.device_info(id, name, sizeof value, &value, &bytes) != 0)
        return 0;
    return bytes == sizeof value.narrow ? value.narrow : (size_t)value.wide;
}

static void text_of(const opencl *cl, void *id, unsigned name, char text[LKS_INFO_SIZE])
{
    if (cl->api.device_info(id, name, LKS_INFO_SIZE, text, NULL) != 0)
        snprintf(text, LKS_INFO_SIZE, "unknown");
}

static bool is_gpu(const opencl *cl, void *id)
{
    return number_of(cl, id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU;
}

typedef struct {
    void *ids[MOST_LISTED];
    size_t count;
} device_list;

/* The GPUs, or the other devices, that have doubles and the wanted name. */
static device_list suitable_devices(const opencl *cl, void *platform, bool gpus, const char *wanted)
{
    device_list list = {0};
    void *ids[MOST_LISTED];
    unsigned count = 0;
    if (cl->api.get_devices(platform, CL_DEVICE_TYPE_ANY, MOST_LISTED, ids, &count) != 0)
        return list;
    for (unsigned d = 0; d < count && d < MOST_LISTED; d++) {
        char name[LKS_INFO_SIZE];
        text_of(cl, ids[d], CL_DEVICE_NAME, name);
        if (is_gpu(cl, ids[d]) == gpus && number_of(cl, ids[d], CL_DEVICE_DOUBLE_FP_CONFIG) &&
            (!wanted || strcasestr(name, wanted)))
            list.ids[list.count++] = ids[d];
    }
    return list;
}

/* Turns go round one platform only, since another may list the same cards again. */
static lks_status choose_device(opencl *cl, const lks_recipe *recipe, lks_backend_report *report,
                                lks_error *err)
{
    static const bool gpus_first[] = {true, false};
    const char *wanted = getenv("LOCKSTEP_OPENCL_DEVICE");
    void *platforms[MOST_LISTED];
    unsigned platform_count = 0;
    device_list list = {0};
    if (cl->api.get_platforms(MOST_LISTED, platforms, &platform_count) != 0)
        platform_count = 0;
    size_t to_pass = recipe->opencl_device ? recipe->opencl_device - 1 : 0;
    for (size_t kind = 0; kind < LKS_COUNT(gpus_first); kind++)
        for (unsigned p = 0; p < platform_count && p < MOST_LISTED && list.count == 0; p++) {
            list = suitable_devices(cl, platforms[p], gpus_first[kind], wanted);
            if (list.count <= to_pass) {
                to_pass -= list.count;
                list.count = 0;
            }
        }
    if (list.count == 0)
        return lks_fail(err, LKS_EUNAVAILABLE, "opencl: no device with double precision%s%s",
                        wanted ? " and a name that contains " : "", wanted ? wanted : "");
    report->device_count = list.count;
    report->device_index = recipe->opencl_device ? to_pass : recipe->device_turn % list.count;
    cl->id = list.ids[report->device_index];
    return LKS_OK;
}

static lks_status open_opencl(lks_device *device, lks_error *err)
{
    opencl *cl = device->state = calloc(1, sizeof *cl);
    if (!cl)
        return lks_no_memory(err);
    LKS_TRY(lks_opencl_load(&cl->api, err));
    LKS_TRY(choose_device(cl, &device->recipe, &device->report, err));
    int result = 0;
    cl->context = cl->api.create_context(NULL, 1, &cl->id, NULL, NULL, &result);
    LKS_TRY(check(result, "creating a context", err));
    cl->queue = cl->api.create_queue(cl->context, cl->id, 0, &result);
    LKS_TRY(check(result, "creating a queue", err));

    text_of(cl, cl->id, CL_DEVICE_NAME, device->report.device);
    text_of(cl, cl->id, CL_DRIVER_VERSION, device->report.driver);
    text_of(cl, cl->id, CL_DEVICE_VERSION, device->report.compiler);
    const bool gpu = is_gpu(cl, cl->id);
    const size_t shared = number_of(cl, cl->id, CL_DEVICE_LOCAL_MEM_SIZE);
    device->limits = (lks_device_limits){
        .is_gpu = gpu,
        .units = number_of(cl, cl->id, CL_DEVICE_MAX_COMPUTE_UNITS),
        .warp = gpu ? 32 : 1,
        .block_threads = number_of(cl, cl->id, CL_DEVICE_MAX_WORK_GROUP_SIZE),
        .block_shared = shared,
        .unit_shared = 4 * shared, /* OpenCL does not tell; blocks that do not fit just wait */
        .memory = gpu ? number_of(cl, cl->id, CL_DEVICE_GLOBAL_MEM_SIZE) / 4 : CPU_MEMORY,
        .buffer_bytes = number_of(cl, cl->id, CL_DEVICE_MAX_MEM_ALLOC_SIZE)};
    return LKS_OK;
}

static lks_status build_opencl(lks_device *device, const char *source, lks_error *err)
{
    opencl *cl = device->state;
    const lks_recipe *recipe = &device->recipe;
    snprintf(device->report.flags, sizeof device->report.flags, "-cl-std=CL1.2 -w%s%s%s%s",
             device->single ? " -cl-fp32-correctly-rounded-divide-sqrt" : "",
             recipe->arithmetic == LKS_STRICT ? "" : " -cl-mad-enable", *recipe->flags ? " " : "",
             recipe->flags);
    int result = 0;
    cl->program = cl->api.create_program(cl->context, 1, &source, NULL, &result);
    LKS_TRY(check(result, "reading the port", err));
    result = cl->api.build_program(cl->program, 1, &cl->id, device->report.flags, NULL, NULL);
    if (result == 0)
        return LKS_OK;
    size_t bytes = 0;
    cl->api.build_info(cl->program, cl->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes);
    char *log = calloc(bytes + 1, 1);
    if (log)
        cl->api.build_info(cl->program, cl->id, CL_PROGRAM_BUILD_LOG, bytes, log, NULL);
    lks_set_error(err, LKS_EDEVICE, "opencl: the port did not compile (error %d): %s", result,
                  log ? log : "");
    free(log);
    return LKS_EDEVICE;
}

static lks_status allocate_opencl(lks_device *device, size_t bytes, void **buffer, lks_error *err)
{
    const opencl *cl = device->state;
    int result = 0;
    /* NVIDIA's driver grants any size, and fails only when the buffer is used. */
    if (bytes > device->limits.buffer_bytes)
        return lks_fail(err, LKS_ENOMEM, "opencl: allocating: %zu bytes pass the device's %zu",
                        bytes, device->limits.buffer_bytes);
    *buffer = cl->api.create_buffer(cl->context, CL_MEM_READ_WRITE, bytes, NULL, &result);
    return check(result, "allocating", err);
}

static void release_opencl(lks_device *device, void *buffer)
{
    const opencl *cl = device->state;
    cl->api.release_buffer(buffer);
}

static lks_status upload_opencl(lks_device *device, void *buffer, size_t offset, const void *data,
                                size_t bytes, lks_error *err)
{
    const opencl *cl = device->state;
    return check(cl->api.write(cl->queue, buffer, 1, offset, bytes, data, 0, NULL, NULL),
                 "copying to the device", err);
}

static lks_status download_opencl(lks_device *device, void *buffer, size_t offset, void *data,
                                  size_t bytes, lks_error *err)
{
    const opencl *cl = device->state;
    return check(cl->api.read(cl->queue, buffer, 1, offset, bytes, data, 0, NULL, NULL),
                 "copying from the device", err);
}

static lks_status launch_opencl(lks_device *device, const lks_launch *launch, lks_error *err)
{
    const opencl *cl = device->state;
    int result = 0;
    void *kernel = cl->api.create_kernel(cl->program, launch->kernel, &result);
    LKS_TRY(check(result, launch->kernel, err));
    for (unsigned i = 0; i < LKS_MAX_KERNEL_ARGUMENTS && launch->buffers[i] && result == 0; i++)
        result = cl->api.set_argument(kernel, i, sizeof(void *), &launch->buffers[i]);
    const size_t threads = launch->blocks * launch->threads;
    if (result == 0)
        result =
            cl->api.launch(cl->queue, kernel, 1, NULL, &threads, &launch->threads, 0, NULL, NULL);
    if (result == 0)
        result = cl->api.finish(cl->queue);
    cl->api.release_kernel(kernel);
    return check(result, launch->kernel, err);
}

static void close_opencl(lks_device *device)
{
    opencl *cl = device->state;
    if (cl->program)
        cl->api.release_program(cl->program);
    if (cl->queue)
        cl->api.release_queue(cl->queue);
    if (cl->context)
        cl->api.release_context(cl->context);
    free(cl);
}

const lks_device_calls lks_opencl_calls = {open_opencl,    build_opencl,  allocate_opencl,
                                           release_opencl, upload_opencl, download_opencl,
                                           launch_opencl,  close_opencl,  NULL};
