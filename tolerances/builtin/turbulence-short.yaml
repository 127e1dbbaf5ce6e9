# Measured by `lockstep calibrate`, for `lockstep compare --tolerances`.
format: 1
provenance:
  lockstep: "0.1.0"
  factor: 20
  members:
    - "member 1"
    - "member 2"
    - "member 3"
    - "member 4"
    - "member 5"
    - "member 6"
    - "member 7"
    - "member 8"
    - "member 9"
    - "member 10"
  case: "turbulence-short"
  fingerprint: "e00694824febebae69418eed6e07896b"
  numerics: 1
  seed: 0
  fused_members: 5
calibration:
  members: 10
  false_alarms: 0
  false_alarm_rate: 0 # leave-one-out: each member judged by tolerances made without it
  typical_tolerance: 1.9e-07 # the relative error that fails one value, in the median variable
  loosest_tolerance: 8.5e-06 # the same in the loosest variable
  typical_median_rel: 1.9e-13 # the relative error that fails if most values have it
  blind_variables: 0
warnings:
  - "a few noisy boxes make the tolerance a million times the median spread or more in u (at z=7, y=46, x=57), v (at z=0, y=25, x=55), K_h (at z=6, y=41, x=21), K_v (at z=6, y=11, x=12); an error of that size in a few other boxes can pass"
complete: true
variables:
  - {name: "u", shape: {"z": 30, "y": 70, "x": 70}, units: "m s-1",
     atol: 4.4e-07, rtol: 1.5e-07, record_rms: 6.2e-10, record_abs_bias: 7.0e-13, record_median_rel: 1.8e-13}
  - {name: "v", shape: {"z": 30, "y": 70, "x": 70}, units: "m s-1",
     atol: 2.8e-07, rtol: 8.9e-16, record_rms: 1.3e-10, record_abs_bias: 4.7e-13, record_median_rel: 1.9e-13}
  - {name: "theta", shape: {"z": 30, "y": 70, "x": 70}, units: "K",
     atol: 8.9e-07, rtol: 8.9e-16, record_rms: 4.1e-10, record_abs_bias: 1.3e-11, record_median_rel: 1.5e-13}
  - {name: "K_h", shape: {"z": 30, "y": 70, "x": 70}, units: "kg m-1 s-1",
     atol: 0, rtol: 5.4e-07, record_rms: 1.5e-06, record_abs_bias: 8.0e-09, record_median_rel: 2.0e-13}
  - {name: "K_v", shape: {"z": 30, "y": 70, "x": 70}, units: "kg m-1 s-1",
     atol: 1.3e-04, rtol: 7.1e-06, record_rms: 3.7e-07, record_abs_bias: 3.7e-10, record_median_rel: 4.3e-11}
