lks_library(lks_scan
  SOURCES dark_days.c describe.c evidence.c extent.c findings.c fold.c guesses.c habit.c jump.c
          layout.c marks.c mesh.c night.c outline.c patches.c planes.c rectangles.c relief.c
          runs.c scan.c slab.c stream.c suspects.c values.c verdict.c
  USES lks_compare)
