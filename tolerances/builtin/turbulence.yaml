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
  case: "turbulence"
  fingerprint: "29aa5ad811c84456deb98526fc6f26be"
  numerics: 1
  seed: 0
  fused_members: 5
calibration:
  members: 10
  false_alarms: 0
  false_alarm_rate: 0 # leave-one-out: each member judged by tolerances made without it
  typical_tolerance: 2.2e-08 # the relative error that fails one value, in the median variable
  loosest_tolerance: 3.0e-04 # the same in the loosest variable
  typical_median_rel: 2.1e-13 # the relative error that fails if most values have it
  blind_variables: 0
warnings:
  - "a few noisy boxes make the tolerance a million times the median spread or more in u (at z=0, y=10, x=19), v (at z=0, y=20, x=16), K_h (at z=0, y=46, x=58); an error of that size in a few other boxes can pass"
complete: true
variables:
  - {name: "u", shape: {"z": 30, "y": 70, "x": 70}, units: "m s-1",
     atol: 1.9e-07, rtol: 8.9e-16, record_rms: 3.3e-10, record_abs_bias: 3.7e-12, record_median_rel: 2.0e-13}
  - {name: "v", shape: {"z": 30, "y": 70, "x": 70}, units: "m s-1",
     atol: 2.3e-07, rtol: 8.9e-16, record_rms: 2.8e-10, record_abs_bias: 2.6e-12, record_median_rel: 2.9e-13}
  - {name: "theta", shape: {"z": 30, "y": 70, "x": 70}, units: "K",
     atol: 5.1e-08, rtol: 8.9e-16, record_rms: 1.2e-09, record_abs_bias: 9.0e-12, record_median_rel: 1.9e-13}
  - {name: "K_h", shape: {"z": 30, "y": 70, "x": 70}, units: "kg m-1 s-1",
     atol: 0, rtol: 2.2e-08, record_rms: 2.0e-07, record_abs_bias: 4.6e-09, record_median_rel: 2.1e-13}
  - {name: "K_v", shape: {"z": 30, "y": 70, "x": 70}, units: "kg m-1 s-1",
     atol: 2.4e-05, rtol: 2.7e-05, record_rms: 2.0e-07, record_abs_bias: 2.8e-09, record_median_rel: 3.2e-05}
