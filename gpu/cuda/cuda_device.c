/* The cuda back end, over the driver API. CUDA_VISIBLE_DEVICES chooses the GPUs. */
#include "core/files.h"
#include "gpu/cuda/nvrtc.h"
#include "gpu/cuda/staging.h"
#include "gpu/device.h"
#include "gpu/library.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Values from cuda.h, which is not needed to build. */
enum { OUT_OF_MEMORY = 2, STUB_LIBRARY = 34, NO_DEVICE = 100 };
enum {
    MAX_THREADS_PER_BLOCK = 1,
    WARP_SIZE = 10,
    MULTIPROCESSOR_COUNT = 16,
    CAPABILITY_MAJOR = 75,
    CAPABILITY_MINOR = 76,
    SHARED_MEMORY_PER_MULTIPROCESSOR = 81,
    SHARED_MEMORY_PER_BLOCK_OPTIN = 97,
    MPS_ENABLED = 133
};
enum { MAX_DYNAMIC_SHARED_SIZE_BYTES = 8 };

enum { LARGEST_CODE = 256 << 20 };

/* Device addresses are 64 bits wide, and travel here as pointers. */
_Static_assert(sizeof(void *) == 8, "CUDA needs a 64-bit host");

typedef struct {
    int (*init)(unsigned flags);
    int (*driver_version)(int *version);
    int (*error_string)(int result, const char **text);
    int (*count_devices)(int *count);
    int (*get_device)(int *gpu, int ordinal);
    int (*get_name)(char *name, int length, int gpu);
    int (*get_attribute)(int *value, int attribute, int gpu);
    int (*retain_context)(void **context, int gpu);
    int (*release_context)(int gpu);
    int (*set_context)(void *context);
    int (*synchronize)(void);
    int (*memory_info)(size_t *free_bytes, size_t *total_bytes);
    int (*allocate)(void **address, size_t bytes);
    int (*release)(void *address);
    int (*to_device)(void *address, const void *data, size_t bytes);
    int (*to_host)(void *data, const void *address, size_t bytes);
    int (*load_module)(void **module, const void *code);
    int (*unload_module)(void *module);
    int (*get_function)(void **function, void *module, const char *name);
    int (*set_function_attribute)(void *function, int attribute, int value);
    int (*launch)(void *function, unsigned blocks_x, unsigned blocks_y, unsigned blocks_z,
                  unsigned threads_x, unsigned threads_y, unsigned threads_z, unsigned shared_bytes,
                  void *stream, void **arguments, void **extra);
    int (*create_stream)(void **stream, unsigned flags);
    int (*destroy_stream)(void *stream);
    int (*wait_for_stream)(void *stream);
    int (*queue_to_device)(void *address, const void *data, size_t bytes, void *stream);
    int (*queue_to_host)(void *data, const void *address, size_t bytes, void *stream);
    int gpu, capability;
    void *driver, *context, *module, *streams[LKS_STREAMS];
    lks_staging staging;
} cuda;

static lks_status check(const cuda *api, int result, const char *action, lks_error *err)
{
    if (result == 0)
        return LKS_OK;
    const char *text = NULL;
    api->error_string(result, &text);
    return lks_fail(err, result == OUT_OF_MEMORY ? LKS_ENOMEM : LKS_EDEVICE,
                    "cuda: %s: %s (error %d)", action, text ? text : "unknown error", result);
}

static bool has_device_node(void)
{
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    if (visible && (*visible == '\0' || *visible == '-'))
        return false;
    bool found = false;
    for (int minor = 0; minor < 16; minor++) {
        char node[32];
        snprintf(node, sizeof node, "/dev/nvidia%d", minor);
        found |= access(node, F_OK) == 0;
    }
    return found;
}

/* A GPU that is there but cannot be used must not look like a machine without one. */
static lks_status no_gpu(const char *cause, lks_error *err)
{
    if (has_device_node())
        return lks_fail(
            err, LKS_EDEVICE,
            "cuda: this machine has an NVIDIA GPU, but %s; name another back end with --backend",
            cause);
    return lks_fail(err, LKS_EUNAVAILABLE, "cuda: no NVIDIA GPU: %s", cause);
}

static lks_status load_driver(cuda *api, lks_error *err)
{
    void *library = api->driver = dlopen("libcuda.so.1", RTLD_NOW);
    if (!library)
        return no_gpu("the driver's libcuda.so.1 was not found", err);
    const lks_symbol symbols[] = {
        {"cuInit", &api->init},
        {"cuDriverGetVersion", &api->driver_version},
        {"cuGetErrorString", &api->error_string},
        {"cuDeviceGetCount", &api->count_devices},
        {"cuDeviceGet", &api->get_device},
        {"cuDeviceGetName", &api->get_name},
        {"cuDeviceGetAttribute", &api->get_attribute},
        {"cuDevicePrimaryCtxRetain", &api->retain_context},
        {"cuDevicePrimaryCtxRelease_v2", &api->release_context},
        {"cuCtxSetCurrent", &api->set_context},
        {"cuCtxSynchronize", &api->synchronize},
        {"cuMemGetInfo_v2", &api->memory_info},
        {"cuMemAlloc_v2", &api->allocate},
        {"cuMemFree_v2", &api->release},
        {"cuMemcpyHtoD_v2", &api->to_device},
        {"cuMemcpyDtoH_v2", &api->to_host},
        {"cuModuleLoadData", &api->load_module},
        {"cuModuleUnload", &api->unload_module},
        {"cuModuleGetFunction", &api->get_function},
        {"cuFuncSetAttribute", &api->set_function_attribute},
        {"cuLaunchKernel", &api->launch},
        {"cuStreamCreate", &api->create_stream},
        {"cuStreamDestroy_v2", &api->destroy_stream},
        {"cuStreamSynchronize", &api->wait_for_stream},
        {"cuMemcpyHtoDAsync_v2", &api->queue_to_device},
        {"cuMemcpyDtoHAsync_v2", &api->queue_to_host},
    };
    LKS_TRY(lks_library_bind(library, "libcuda.so.1", symbols, LKS_COUNT(symbols), err));
    const int result = api->init(0);
    if (result == NO_DEVICE || result == STUB_LIBRARY)
        return no_gpu("the driver sees no device", err);
    return check(api, result, "starting the driver", err);
}

static lks_status read_limits(cuda *api, lks_device_limits *limits, lks_error *err)
{
    size_t major = 0, minor = 0, free_bytes = 0, total_bytes = 0;
    const struct {
        int attribute;
        size_t *value;
    } queries[] = {{MULTIPROCESSOR_COUNT, &limits->units},
                   {WARP_SIZE, &limits->warp},
                   {MAX_THREADS_PER_BLOCK, &limits->block_threads},
                   {SHARED_MEMORY_PER_BLOCK_OPTIN, &limits->block_shared},
                   {SHARED_MEMORY_PER_MULTIPROCESSOR, &limits->unit_shared},
                   {CAPABILITY_MAJOR, &major},
                   {CAPABILITY_MINOR, &minor}};
    for (size_t i = 0; i < LKS_COUNT(queries); i++) {
        int value = 0;
        LKS_TRY(check(api, api->get_attribute(&value, queries[i].attribute, api->gpu),
                      "reading the GPU's limits", err));
        *queries[i].value = (size_t)value;
    }
    LKS_TRY(check(api, api->memory_info(&free_bytes, &total_bytes), "reading free memory", err));
    api->capability = (int)(10 * major + minor);
    limits->is_gpu = true;
    limits->memory = limits->buffer_bytes = free_bytes / 2; /* the card may be shared */
    return LKS_OK;
}

static lks_status choose_gpu(cuda *api, unsigned turn, lks_backend_report *report, lks_error *err)
{
    int count = 0;
    LKS_TRY(check(api, api->count_devices(&count), "counting the GPUs", err));
    if (count < 1)
        return no_gpu("the driver sees no device", err);
    report->device_count = (size_t)count;
    report->device_index = turn % report->device_count;
    return check(api, api->get_device(&api->gpu, (int)report->device_index), "opening the GPU",
                 err);
}

static lks_status open_cuda(lks_device *device, lks_error *err)
{
    cuda *api = device->state = calloc(1, sizeof *api);
    if (!api)
        return lks_no_memory(err);
    LKS_TRY(load_driver(api, err));
    LKS_TRY(choose_gpu(api, device->recipe.device_turn, &device->report, err));
    LKS_TRY(check(api, api->retain_context(&api->context, api->gpu), "creating a context", err));
    LKS_TRY(check(api, api->set_context(api->context), "entering the context", err));
    /* With no flags, a stream waits for the plain copies that were made before its work. */
    for (size_t s = 0; s < LKS_STREAMS; s++)
        LKS_TRY(check(api, api->create_stream(&api->streams[s], 0), "creating a stream", err));
    lks_backend_report *report = &device->report;
    int version = 0;
    LKS_TRY(check(api, api->get_name(report->device, sizeof report->device, api->gpu),
                  "reading the GPU's name", err));
    LKS_TRY(check(api, api->driver_version(&version), "reading the driver's version", err));
    snprintf(report->driver, sizeof report->driver, "CUDA %d.%d", version / 1000,
             version % 1000 / 10);
    int mps = 0; /* older drivers do not know this attribute */
    report->under_mps = api->get_attribute(&mps, MPS_ENABLED, api->gpu) == 0 && mps != 0;
    return read_limits(api, &device->limits, err);
}

static lks_status build_cuda(lks_device *device, const char *source, lks_error *err)
{
    cuda *api = device->state;
    lks_text code = {0};
    lks_status status = *device->recipe.code
                            ? lks_read_file(device->recipe.code, LARGEST_CODE, &code, err)
                            : lks_nvrtc_compile(source, &device->recipe, api->capability,
                                                &device->report, &code, err);
    if (status == LKS_EUNAVAILABLE) /* the GPU is there, so this is no reason to skip */
        status = lks_fail(err, LKS_EDEVICE, "cuda: %s", err ? err->message : "");
    if (status == LKS_OK)
        status = check(api, api->load_module(&api->module, code.data), "loading the port", err);
    lks_text_free(&code);
    return status;
}

static lks_status allocate_cuda(lks_device *device, size_t bytes, void **buffer, lks_error *err)
{
    const cuda *api = device->state;
    return check(api, api->allocate(buffer, bytes), "allocating", err);
}

static void release_cuda(lks_device *device, void *buffer)
{
    const cuda *api = device->state;
    api->release(buffer);
}

static lks_status upload_cuda(lks_device *device, void *buffer, size_t offset, const void *data,
                              size_t bytes, lks_error *err)
{
    cuda *api = device->state;
    char *address = (char *)buffer + offset;
    return check(api,
                 lks_staging_suits(&api->staging, api->driver, data, bytes)
                     ? lks_staged_upload(&api->staging, address, data, bytes)
                     : api->to_device(address, data, bytes),
                 "copying to the GPU", err);
}

static lks_status download_cuda(lks_device *device, void *buffer, size_t offset, void *data,
                                size_t bytes, lks_error *err)
{
    cuda *api = device->state;
    const char *address = (char *)buffer + offset;
    return check(api,
                 lks_staging_suits(&api->staging, api->driver, data, bytes)
                     ? lks_staged_download(&api->staging, address, data, bytes)
                     : api->to_host(data, address, bytes),
                 "copying from the GPU", err);
}

static int queue_kernel(const cuda *api, void *stream, const lks_launch *launch)
{
    void *function = NULL, *addresses[LKS_MAX_KERNEL_ARGUMENTS],
         *arguments[LKS_MAX_KERNEL_ARGUMENTS];
    for (size_t i = 0; i < LKS_MAX_KERNEL_ARGUMENTS; i++) {
        addresses[i] = launch->buffers[i];
        arguments[i] = &addresses[i];
    }
    int result = api->get_function(&function, api->module, launch->kernel);
    if (result == 0 && launch->shared_bytes > 0)
        result = api->set_function_attribute(function, MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                             (int)launch->shared_bytes);
    if (result == 0)
        result = api->launch(function, (unsigned)launch->blocks, 1, 1, (unsigned)launch->threads, 1,
                             1, (unsigned)launch->shared_bytes, stream, arguments, NULL);
    return result;
}

static lks_status launch_cuda(lks_device *device, const lks_launch *launch, lks_error *err)
{
    const cuda *api = device->state;
    if (launch->call)
        LKS_TRY(launch->call(launch->context, err));
    const int result = launch->call ? 0 : queue_kernel(api, NULL, launch);
    return check(api, result == 0 ? api->synchronize() : result, launch->kernel, err);
}

static lks_status queue_upload(lks_device *device, size_t stream, void *buffer, size_t offset,
                               const void *data, size_t bytes, lks_error *err)
{
    const cuda *api = device->state;
    return check(api,
                 api->queue_to_device((char *)buffer + offset, data, bytes, api->streams[stream]),
                 "copying to the GPU", err);
}

static lks_status queue_download(lks_device *device, size_t stream, void *buffer, size_t offset,
                                 void *data, size_t bytes, lks_error *err)
{
    const cuda *api = device->state;
    return check(api,
                 api->queue_to_host(data, (char *)buffer + offset, bytes, api->streams[stream]),
                 "copying from the GPU", err);
}

static lks_status queue_launch(lks_device *device, size_t stream, const lks_launch *launch,
                               lks_error *err)
{
    const cuda *api = device->state;
    return check(api, queue_kernel(api, api->streams[stream], launch), launch->kernel, err);
}

static lks_status wait_for_stream(lks_device *device, size_t stream, lks_error *err)
{
    const cuda *api = device->state;
    return check(api, api->wait_for_stream(api->streams[stream]), "waiting for a stream", err);
}

static void *stream_handle(const lks_device *device, size_t stream)
{
    const cuda *api = device->state;
    return api->streams[stream];
}

static void close_cuda(lks_device *device)
{
    cuda *api = device->state;
    for (size_t s = 0; s < LKS_STREAMS; s++)
        if (api->streams[s])
            api->destroy_stream(api->streams[s]);
    lks_staging_close(&api->staging);
    if (api->module)
        api->unload_module(api->module);
    if (api->context)
        api->release_context(api->gpu);
    free(api);
}

static const lks_stream_calls stream_calls = {queue_upload, queue_download, queue_launch,
                                              wait_for_stream, stream_handle};

const lks_device_calls lks_cuda_calls = {open_cuda,    build_cuda,  allocate_cuda,
                                         release_cuda, upload_cuda, download_cuda,
                                         launch_cuda,  close_cuda,  &stream_calls};
