lks_test(reference LABELS memcheck USES lks_test_chemistry)
lks_test(ports LABELS slow USES lks_test_chemistry)
lks_test(bugs QUICK_CC LABELS slow USES lks_case_tolerances)
