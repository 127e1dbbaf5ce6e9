lks_test(result LABELS memcheck)
lks_test(text_input LABELS memcheck)
lks_test(portable_math USES PkgConfig::MPFR)
# The second compiler of CI builds all else unoptimised.
target_compile_options(test_core_portable_math PRIVATE -O2)
