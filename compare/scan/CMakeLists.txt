lks_library(lks_scan
  SOURCES bites.c dark_days.c describe.c evidence.c extent.c findings.c fold.c guesses.c habit.c
          hole_votes.c holes.c jump.c layout.c marks.c mesh.c nature.c night.c outline.c patches.c
          planes.c plausible.c rectangles.c relief.c rim.c runs.c scan.c sides.c slab.c sphere.c
          steps.c stream.c sunlight.c surface.c suspects.c values.c verdict.c
  USES lks_compare)
