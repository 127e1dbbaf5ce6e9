#include "gpu/device.h"

#include "core/hash.h"
#include "core/random.h"
#include "gpu/kernels/self_test.h"
#include "gpu/meter.h"
#include "gpu/source.h"

#include <stdio.h>
#include <string.h>

/* The ranks whose turns fall on this device. */
static size_t count_sharers(const lks_device *device)
{
    const size_t turns = device->recipe.device_turns;
    const size_t count = device->report.device_count, index = device->report.device_index;
    return count > 0 && turns > index ? (turns - index + count - 1) / count : 1;
}

lks_status lks_device_open(lks_device *device, const lks_recipe *recipe, lks_error *err)
{
    static const lks_device_calls *const calls[LKS_BACKEND_COUNT] = {
        [LKS_BACKEND_CPU] = &lks_host_calls,
        [LKS_BACKEND_CUDA] = &lks_cuda_calls,
        [LKS_BACKEND_OPENCL] = &lks_opencl_calls};
    const bool launched = recipe->backend == LKS_BACKEND_CPU && *recipe->launcher;
    *device = (lks_device){.calls = launched ? &lks_launched_calls : calls[recipe->backend],
                           .recipe = *recipe};
    if (!device->calls)
        return lks_fail(err, LKS_EINPUT, "the reference is no device");
    if (*recipe->code && recipe->backend == LKS_BACKEND_OPENCL)
        return lks_fail(err, LKS_EINPUT,
                        "code: is for cpu and cuda; OpenCL drivers compile the port");
    if (*recipe->code && (*recipe->compiler || *recipe->flags || recipe->edit_count > 0))
        return lks_fail(err, LKS_EINPUT,
                        "code: is compiled already, so it takes no compiler, flags or planted bug");
    LKS_TRY(device->calls->open(device, err));
    device->limits.memory /= count_sharers(device);
    if (recipe->launch.memory > 0 && recipe->launch.memory < device->limits.memory)
        device->limits.memory = recipe->launch.memory;
    device->report.units = device->limits.units;
    return recipe->metered ? lks_meter_attach(device, err) : LKS_OK;
}

void lks_device_release_all(lks_device *device)
{
    for (size_t i = 0; i < LKS_MAX_BUFFERS; i++) {
        if (device->buffers[i])
            device->calls->release(device, device->buffers[i]);
        device->buffers[i] = NULL;
    }
}

void lks_device_close(lks_device *device)
{
    if (device->calls && device->state) {
        lks_meter_detach(device);
        lks_device_release_all(device);
        device->calls->close(device);
    }
    *device = (lks_device){0};
}

lks_status lks_device_buffer(lks_device *device, const void *data, size_t bytes, void **buffer,
                             lks_error *err)
{
    size_t place = 0;
    while (place < LKS_MAX_BUFFERS && device->buffers[place] != *buffer)
        place++;
    if (place == LKS_MAX_BUFFERS)
        return lks_fail(err, LKS_EDEVICE, "a port asked for over %d buffers", LKS_MAX_BUFFERS);
    if (*buffer)
        device->calls->release(device, *buffer);
    *buffer = device->buffers[place] = NULL;
    LKS_TRY(device->calls->allocate(device, bytes ? bytes : 1, buffer, err));
    device->buffers[place] = *buffer;
    return data && bytes ? device->calls->upload(device, *buffer, 0, data, bytes, err) : LKS_OK;
}

static lks_status refuse_strict(lks_device *device, const char *fault, lks_error *err)
{
    lks_backend_report *report = &device->report;
    if (!device->recipe.lenient)
        return lks_fail(err, LKS_EDEVICE, "%s (%s, %s) cannot run strict arithmetic: %s",
                        lks_backend_names[device->recipe.backend], report->device, report->flags,
                        fault);
    memcpy(report->broken_rule, fault, strlen(fault) + 1);
    return LKS_OK;
}

static lks_status self_test(lks_device *device, lks_error *err)
{
    enum { SAMPLES = 64 };
    static const char *const faults[SELF_TEST_RULES] = {SELF_TEST_FAULTS};
    double operands[SAMPLES][2];
    uint64_t results[SAMPLES][SELF_TEST_RULES] = {{0}};
    lks_random random = {1};
    for (size_t sample = 0; sample < SAMPLES; sample++)
        for (size_t i = 0; i < 2; i++)
            operands[sample][i] = 1.0 + lks_random_uniform(&random);

    lks_launch launch = {.kernel = "self_test", .blocks = SAMPLES, .threads = 1};
    LKS_TRY(lks_device_buffer(device, operands, sizeof operands, &launch.buffers[0], err));
    LKS_TRY(lks_device_buffer(device, results, sizeof results, &launch.buffers[1], err));
    LKS_TRY(device->calls->launch(device, &launch, err));
    LKS_TRY(device->calls->download(device, launch.buffers[1], 0, results, sizeof results, err));

    const lks_u32 rules = device->single ? SELF_TEST_RULES : SELF_TEST_DOUBLE_RULES;
    for (lks_u32 rule = 0; rule < rules; rule++)
        for (size_t sample = 0; sample < SAMPLES; sample++) {
            const double value = self_test_rule(rule, operands[sample][0], operands[sample][1]);
            uint64_t expected = 0;
            memcpy(&expected, &value, sizeof expected);
            /* No rule gives zero, unless this whole process flushes denormals. */
            if (results[sample][rule] != expected || expected == 0)
                return refuse_strict(device, faults[rule], err);
        }
    return LKS_OK;
}

static lks_status load_given_code(lks_device *device, lks_text *source, lks_error *err)
{
    const lks_recipe *recipe = &device->recipe;
    lks_checksum sum;
    char seal[LKS_INFO_SIZE];
    lks_source_seal(source, seal);
    LKS_TRY(lks_checksum_file(recipe->code, &sum, err));
    LKS_TRY(device->calls->build(device, NULL, err));
    device->report.origin = LKS_CODE_GIVEN;
    snprintf(device->report.compiler, sizeof device->report.compiler, "ahead of time, checksum %s",
             sum.hex);
    snprintf(device->report.flags, sizeof device->report.flags, "the flags of %.400s",
             recipe->code);
    lks_launch launch = {.kernel = seal, .blocks = 1, .threads = 1};
    LKS_TRY(lks_device_buffer(device, NULL, 0, &launch.buffers[0], err));
    if (device->calls->launch(device, &launch, NULL) != LKS_OK)
        return lks_fail(
            err, LKS_EINPUT,
            "%s: is not what this release exports for this case and device in %s arithmetic",
            recipe->code, lks_arithmetic_names[recipe->arithmetic]);
    return LKS_OK;
}

lks_status lks_device_build(lks_device *device, const char *path, const char *defines,
                            lks_error *err)
{
    lks_text source = {0};
    lks_status status = lks_source_assemble(path, defines, &device->recipe, &source, err);
    if (status == LKS_OK)
        status = *device->recipe.code ? load_given_code(device, &source, err)
                                      : device->calls->build(device, source.data, err);
    lks_text_free(&source);
    if (status == LKS_OK && device->recipe.arithmetic == LKS_STRICT)
        status = self_test(device, err);
    return status;
}
