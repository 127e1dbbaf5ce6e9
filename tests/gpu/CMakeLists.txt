lks_test(ports USES lks_test_chemistry)
lks_test(real_mechanisms LABELS slow USES lks_test_chemistry)
lks_test(nvrtc LABELS slow USES lks_test_chemistry)
lks_test(quick_math)
