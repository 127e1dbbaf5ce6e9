# Each folder here is an example, and uses only what the installed package offers.

add_subdirectory(plugin_kernel)
add_subdirectory(plugin_port)
foreach(plugin example_sedimentation example_leighton)
  target_compile_options(${plugin} PRIVATE -Wall -Wextra ${LKS_TYPE_WARNINGS})
endforeach()
if(LKS_FORTRAN)
  add_subdirectory(chemistry_host)
  add_subdirectory(openacc)
endif()
