# What a model links in production, so it needs neither NetCDF, GSL, FFTW, JSON nor YAML.
lks_library(lks_guard
  SOURCES ahead.c findings.c guard.c inspection.c layout.c marks.c sample.c witness.c
  USES lks_gpu Threads::Threads)
