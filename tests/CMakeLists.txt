add_library(lks_test_support STATIC support/support.c support/ranks.c)
target_link_libraries(lks_test_support PUBLIC lks_core PkgConfig::CMOCKA)
target_compile_definitions(lks_test_support PRIVATE
  TEST_SOURCE_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
if(MPI_C_FOUND AND MPIEXEC_EXECUTABLE)
  set_source_files_properties(support/ranks.c PROPERTIES
    COMPILE_DEFINITIONS TEST_MPIRUN="${MPIEXEC_EXECUTABLE}")
endif()
add_library(lks_test_chemistry STATIC support/chemistry.c support/physics.c)
target_link_libraries(lks_test_chemistry PUBLIC lks_test_support lks_cases)

option(LOCKSTEP_SLOW_TESTS "Build the tests labelled slow; if not, run ctest -LE slow" ON)

# lks_test(NAME [QUICK_CC] [NO_PROGRAM] [LABELS label...] USES target...) builds test_NAME.c as the test FOLDER.NAME.
# Labels: "memcheck" also runs under Valgrind in CI; "slow" is left out of the sanitizer run.
# QUICK_CC compiles the cpu ports of that test with support/quick_cc.sh.
# NO_PROGRAM says that it never runs lockstep, which then need not be built for it.
function(lks_test name)
  cmake_parse_arguments(ARG "QUICK_CC;NO_PROGRAM" "" "LABELS;USES" ${ARGN})
  get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  set(target test_${folder}_${name})
  add_executable(${target} test_${name}.c)
  if("slow" IN_LIST ARG_LABELS AND NOT LOCKSTEP_SLOW_TESTS)
    set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
  target_link_libraries(${target} PRIVATE lks_test_support ${ARG_USES})
  if(NOT ARG_NO_PROGRAM)
    add_dependencies(${target} lockstep)
  endif()
  add_test(NAME ${folder}.${name} COMMAND ${target})
  set_tests_properties(${folder}.${name} PROPERTIES
    LABELS "${ARG_LABELS}"
    TIMEOUT 900
    SKIP_RETURN_CODE 77
    ENVIRONMENT "LOCKSTEP_CACHE=${PROJECT_BINARY_DIR}/cache")
  if(ARG_QUICK_CC)
    set_property(TEST ${folder}.${name} APPEND PROPERTY
                 ENVIRONMENT LOCKSTEP_CC=${PROJECT_SOURCE_DIR}/tests/support/quick_cc.sh)
  endif()
endfunction()

add_subdirectory(compare)
add_subdirectory(scan)
add_subdirectory(core)
add_subdirectory(cases)
add_subdirectory(report)
add_subdirectory(mechanism)
add_subdirectory(reference)
add_subdirectory(gpu)
add_subdirectory(tolerances)
add_subdirectory(world)
add_subdirectory(accept)
add_subdirectory(command)
add_subdirectory(audit)
add_subdirectory(plugin)
add_subdirectory(bench)
add_subdirectory(guard)
add_subdirectory(inject)
add_subdirectory(install)
add_subdirectory(library)
add_subdirectory(longrun)
add_subdirectory(ranks)
add_subdirectory(savepoints)
foreach(kernel ${LKS_PHYSICS})
  add_subdirectory(${kernel})
endforeach()
