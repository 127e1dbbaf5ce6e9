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
  case: "solar"
  fingerprint: "ece0cee4935d7f0fd985ba022a77290e"
  numerics: 1
  seed: 0
  fused_members: 5
calibration:
  members: 10
  false_alarms: 0
  false_alarm_rate: 0 # leave-one-out: each member judged by tolerances made without it
  typical_tolerance: 1.2e-10 # the relative error that fails one value, in the median variable
  loosest_tolerance: 2.3e-10 # the same in the loosest variable
  typical_median_rel: 3.4e-13 # the relative error that fails if most values have it
  blind_variables: 0
complete: true
variables:
  - {name: "flux_net", shape: {"column": 128, "half_level": 138}, units: "1",
     atol: 8.2e-11, rtol: 8.9e-16, record_rms: 1.4e-12, record_abs_bias: 5.7e-14, record_median_rel: 2.6e-13}
  - {name: "flux_net_clear", shape: {"column": 128, "half_level": 138}, units: "1",
     atol: 0, rtol: 2.0e-10, record_rms: 4.9e-12, record_abs_bias: 5.0e-13, record_median_rel: 1.8e-13}
  - {name: "flux_up", shape: {"column": 128, "half_level": 138}, units: "1",
     atol: 0, rtol: 2.3e-10, record_rms: 3.5e-12, record_abs_bias: 2.7e-13, record_median_rel: 3.4e-13}
  - {name: "flux_up_clear", shape: {"column": 128, "half_level": 138}, units: "1",
     atol: 1.7e-11, rtol: 8.9e-16, record_rms: 3.9e-13, record_abs_bias: 9.7e-14, record_median_rel: 5.3e-13}
  - {name: "surface_direct", shape: {"column": 128}, units: "1",
     atol: 4.3e-14, rtol: 8.9e-16, record_rms: 8.3e-15, record_abs_bias: 8.2e-16, record_median_rel: 5.2e-14}
  - {name: "surface_diffuse", shape: {"column": 128}, units: "1",
     atol: 1.6e-11, rtol: 8.9e-16, record_rms: 1.3e-12, record_abs_bias: 1.3e-13, record_median_rel: 5.2e-13}
