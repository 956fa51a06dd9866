title: How many seals must be tested?
subtitle: Two sampling plans for incoming lots
analyses:
  - id: qualification
    plugin: conjugate-beta
    title: Qualifying a new press, with no leak allowed
    words: {trial: seal, success: pass, failure: leak, rate: pass rate}
    prior: uniform
    design: {above: 95%, probability: 95%, acceptance: {allowed: 0, good: 99.5%}}

  - id: routine
    plugin: conjugate-beta
    title: Routine lots, with two risk points
    words: {trial: seal, success: leak, failure: pass, rate: leak rate}
    prior: jeffreys
    design: {below: 5%, probability: 90%, acceptance: {good: 1%, producer_risk: 5%}}
