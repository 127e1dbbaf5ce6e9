lks_test(result LABELS memcheck)
lks_test(text_input LABELS memcheck)
lks_test(portable_math NO_PROGRAM USES PkgConfig::MPFR)
