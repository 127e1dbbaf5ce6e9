lks_test(core LABELS memcheck USES lks_guard)
lks_test(inspection LABELS memcheck USES lks_guard)
lks_test(runner USES lks_test_chemistry)
lks_test(command LABELS slow USES lks_test_chemistry)

# Linking every object of the guard with nothing else proves that it needs nothing else.
add_executable(guard_alone alone.c)
target_link_libraries(guard_alone PRIVATE -Wl,--whole-archive lks_guard -Wl,--no-whole-archive)
add_dependencies(test_guard_core guard_alone)
target_compile_definitions(test_guard_core PRIVATE GUARD_ALONE="$<TARGET_FILE:guard_alone>"
                                                   GUARD_ARCHIVE="$<TARGET_FILE:lks_guard>")
