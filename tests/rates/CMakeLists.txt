lks_test(reference USES lks_test_chemistry PkgConfig::GSL)
lks_test(checks LABELS memcheck USES lks_test_chemistry)
lks_test(ports USES lks_test_chemistry)
