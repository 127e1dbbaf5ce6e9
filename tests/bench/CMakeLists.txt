lks_test(statistics LABELS memcheck USES lks_bench)
lks_test(counts USES lks_test_chemistry)
lks_test(command QUICK_CC LABELS slow USES lks_test_chemistry lks_bench)

# Stand-ins for NVIDIA's two libraries, which the test loads by their paths.
lks_test(meter USES lks_runner)
foreach(name cuda nvidia-ml)
  add_library(fake_${name} SHARED fake_nvidia.c)
  set_target_properties(fake_${name} PROPERTIES OUTPUT_NAME ${name} SOVERSION 1)
  add_dependencies(test_bench_meter fake_${name})
endforeach()
target_compile_definitions(test_bench_meter PRIVATE
  FAKE_CUDA="$<TARGET_FILE:fake_cuda>" FAKE_NVML="$<TARGET_FILE:fake_nvidia-ml>")
