title: How many patients does the trial need?
subtitle: Plan of a single-arm trial that borrows from a pilot study (synthetic data)
summary: Standard care has a response rate of 20%, and the new treatment is hoped to reach 40%.
analyses:
  - id: trial
    plugin: conjugate-beta
    title: The response rate
    words: {trial: patient, success: response, failure: non-response, rate: response rate}
    rationale: The pilot ran at one site, so its patients count for half, and it may not carry over at all.
    prior: uniform
    history: {successes: 5, trials: 16, weight: 0.5}
    robust: 0.2
    design:
      above: 20%
      probability: 97.5%
      power: {rate: 40%, at_least: 80%}
      rates: [10%, 30%, 50%]
    claim: design.success == true  # Registered now, and undecided until there are data.

  - {id: checks, plugin: sensitivity, target: trial}
