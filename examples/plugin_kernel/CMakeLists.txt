# Also a project of its own: cmake -S . -B build -DCMAKE_PREFIX_PATH=WHERE_LOCKSTEP_IS
if(NOT TARGET lockstep::program)
  cmake_minimum_required(VERSION 3.18)
  project(sedimentation LANGUAGES C)
  find_package(lockstep 0.1 REQUIRED)
  enable_testing()
endif()

# A plug-in takes the headers, and links nothing of Lockstep's.
set(headers $<TARGET_PROPERTY:lockstep::solver,INTERFACE_INCLUDE_DIRECTORIES>)
set(properties TIMEOUT 900 ENVIRONMENT LOCKSTEP_CACHE=${CMAKE_BINARY_DIR}/cache)

add_library(example_sedimentation MODULE sedimentation.c port.c)
target_include_directories(example_sedimentation PRIVATE ${headers})
target_compile_options(example_sedimentation PRIVATE -ffp-contract=off)
target_link_libraries(example_sedimentation PRIVATE m)

function(test_plugin name library)
  foreach(command accept inject bench)
    lockstep_add_test(NAME examples.${name}_${command} COMMAND ${command} plugin:${library}
                      ALLOW_SKIP PROPERTIES ${properties})
  endforeach()
endfunction()
test_plugin(plugin_c $<TARGET_FILE:example_sedimentation>)

# nvcc is called directly, so that the project does not enable a language for one example.
find_program(LOCKSTEP_NVCC nvcc HINTS ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda PATH_SUFFIXES bin)
if(NOT LOCKSTEP_NVCC)
  return()
endif()
set(nvcc ${LOCKSTEP_NVCC} --fmad=false -shared -Xcompiler -fPIC,-ffp-contract=off)
if(NOT DEFINED LKS_NVCC_STATUS)
  # It refuses host compilers that are newer than itself.
  file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/probe.cu "__global__ void probe() {}\n")
  execute_process(COMMAND ${nvcc} probe.cu -o probe.so WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}
                  RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  set(LKS_NVCC_STATUS ${status} CACHE INTERNAL "")
endif()
if(NOT LKS_NVCC_STATUS EQUAL 0)
  message(STATUS "${LOCKSTEP_NVCC} cannot build a library here, so the CUDA plug-in is left out")
  return()
endif()
set(library ${CMAKE_CURRENT_BINARY_DIR}/sedimentation_cuda.so)
add_custom_command(
  OUTPUT ${library}
  COMMAND ${nvcc} -I${headers} sedimentation.c port.cu -o ${library}
  DEPENDS sedimentation.c sedimentation.h column.h port.cu ${headers}/lockstep/plugin.h
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  VERBATIM)
add_custom_target(example_sedimentation_cuda ALL DEPENDS ${library})
test_plugin(plugin_cuda ${library})
