title: Did the treatment beat standard care?
subtitle: Analysis of a single-arm trial, held to its plan (synthetic data)
# The plan is a report of trial-plan.yaml:
#   bayesreport build specs/trial-plan.yaml --format json --out specs/data
plan: data/trial-plan.json
analyses:
  - id: trial
    plugin: conjugate-beta
    title: The response rate
    words: {trial: patient, success: response, failure: non-response, rate: response rate}
    rationale: The pilot ran at one site, so its patients count for half, and it may not carry over at all.
    prior: uniform
    history: {successes: 5, trials: 16, weight: 0.5}
    robust: 0.2
    # R is a response. With fewer than 30 letters, the report gives the chance of ending in success.
    data: {sequence: NRNNR NRRNN RNRNN NNRRN NRNNN RNNRR, success: R}
    design:
      above: 20%
      probability: 97.5%
      power: {rate: 40%, at_least: 80%}
      rates: [10%, 30%, 50%]
    claim: design.success == true

  - {id: checks, plugin: sensitivity, target: trial}
