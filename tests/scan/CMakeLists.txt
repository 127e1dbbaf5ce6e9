add_library(lks_scan_test_fields STATIC fields.c trial.c)
target_link_libraries(lks_scan_test_fields PUBLIC lks_compare_test_files lks_scan)

lks_test(campaign USES lks_scan_test_fields)
lks_test(nights USES lks_scan_test_fields)
lks_test(boxes LABELS memcheck USES lks_scan_test_fields)
lks_test(command USES lks_scan_test_fields)
lks_test(models LABELS slow USES lks_scan_test_fields)
