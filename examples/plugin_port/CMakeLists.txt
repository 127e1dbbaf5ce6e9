# Also a project of its own: cmake -S . -B build -DCMAKE_PREFIX_PATH=WHERE_LOCKSTEP_IS
if(NOT TARGET lockstep::program)
  cmake_minimum_required(VERSION 3.18)
  project(leighton LANGUAGES C)
  find_package(lockstep 0.1 REQUIRED)
  enable_testing()
endif()

# A plug-in takes the headers, and links nothing of Lockstep's.
set(headers $<TARGET_PROPERTY:lockstep::solver,INTERFACE_INCLUDE_DIRECTORIES>)
set(properties TIMEOUT 900 ENVIRONMENT LOCKSTEP_CACHE=${CMAKE_BINARY_DIR}/cache)

add_library(example_leighton MODULE port.c)
target_include_directories(example_leighton PRIVATE ${headers})
target_link_libraries(example_leighton PRIVATE m)

set(case ${CMAKE_CURRENT_SOURCE_DIR}/case.yaml)
set(port BACKEND plugin:$<TARGET_FILE:example_leighton> PROPERTIES ${properties})
lockstep_add_test(NAME examples.plugin_port_accept CASE ${case} ${port})
lockstep_add_test(NAME examples.plugin_port_inject COMMAND inject ${case} ${port})
lockstep_add_test(NAME examples.plugin_port_longrun
                  COMMAND longrun ${case} --days 2 --restart --out longrun ${port})
