lks_test(bugs QUICK_CC LABELS slow USES lks_test_chemistry)
lks_test(physics_bugs QUICK_CC LABELS slow USES lks_test_chemistry lks_case_tolerances)
