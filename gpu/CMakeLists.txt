lks_library(lks_gpu
  SOURCES cache.c ceilings.c device.c library.c meter.c source.c streams.c
          cuda/cuda_device.c cuda/instruments.c cuda/nvml.c cuda/nvrtc.c cuda/staging.c
          host/compiler.c host/host_device.c host/launched.c
          opencl/opencl_api.c opencl/opencl_device.c
          chemistry/port.c chemistry/programs.c chemistry/schedule.c chemistry/shape.c
          chemistry/rounds.c chemistry/runs.c chemistry/tape.c chemistry/unroll.c
  USES lks_mechanism OpenMP::OpenMP_C ${CMAKE_DL_LIBS})
target_compile_definitions(lks_gpu PUBLIC
  LKS_BUILT_BY="${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}")

file(GLOB port_sources CONFIGURE_DEPENDS kernels/*.[ch] kernels/*/*.[ch]
     ${PROJECT_SOURCE_DIR}/core/portable_*.h ${PROJECT_SOURCE_DIR}/physics/real.h
     ${PROJECT_SOURCE_DIR}/physics/*/*.h)
lks_embed(lks_gpu lks_port_sources ${port_sources})

foreach(strict 0 1)
  add_library(lks_compiled_in_${strict} OBJECT host/compiled_in.c)
  target_link_libraries(lks_compiled_in_${strict} PRIVATE lks_flags)
  target_compile_definitions(lks_compiled_in_${strict} PRIVATE STRICT=${strict})
  target_compile_options(lks_compiled_in_${strict} PRIVATE ${LKS_TYPE_WARNINGS} -Wno-psabi)
  target_sources(lks_gpu PRIVATE $<TARGET_OBJECTS:lks_compiled_in_${strict}>)
endforeach()
# A source's own options come last, after the shared -ffp-contract=off.
set_source_files_properties(host/compiled_in.c PROPERTIES COMPILE_OPTIONS
  $<$<STREQUAL:$<TARGET_PROPERTY:NAME>,lks_compiled_in_0>:-ffp-contract=fast>)
if(LOCKSTEP_SOLVER_ONLY)
  return()
endif()

# The physics ports need FFTW, which a model that links only the chemistry must not.
lks_physics_sources(drivers gpu)
lks_library(lks_gpu_physics
  SOURCES physics.c host/compiled_ports.c ${drivers}
  USES lks_gpu lks_physics PkgConfig::FFTW)
set(contraction_strict off)
set(contraction_fast fast)
foreach(kernel ${LKS_PHYSICS})
  lks_precisions(precisions ${kernel})
  foreach(precision ${precisions})
    foreach(arithmetic strict fast)
      set(port lks_${kernel}_${precision}_${arithmetic}_kernels)
      lks_build_again(lks_gpu_physics ${port} ${precision}
        SOURCES host/compiled_port.c
        DEFINES STRICT=$<STREQUAL:${arithmetic},strict> PORT_TABLE=${port}
                PORT_SOURCE="gpu/kernels/${kernel}/${kernel}.c"
        OPTIONS -ffp-contract=${contraction_${arithmetic}})
      if(NOT arithmetic STREQUAL "strict" OR NOT precision STREQUAL "double")
        set_target_properties(${port} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
      endif()
    endforeach()
  endforeach()
endforeach()
