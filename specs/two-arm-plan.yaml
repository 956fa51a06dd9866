title: How large must the controlled trial be?
subtitle: Plan of a two-arm trial whose control borrows from earlier trials (synthetic data)
summary: About 25% of patients respond to placebo, and the new drug is hoped to reach 55%.
analyses:
  - id: trial
    plugin: conjugate-beta
    title: The response rates
    words: {trial: patient, success: response, rate: response rate}
    name: the new drug
    prior: uniform
    rationale: Earlier placebo arms count for half, and may not carry over at all.
    control:
      name: placebo
      prior: uniform
      history: {successes: 20, trials: 80, weight: 0.5}
      robust: 0.3
    design:
      above: 0                  # the difference: this arm less the control
      false_positive_limit: 5%  # finds the probability to ask for
      control_range: [15%, 35%] # the placebo rates over which that limit must hold
      power: {rate: [55%, 25%], at_least: 80%, ratio: 2}
      rates: [[45%, 25%], [65%, 35%], [35%, 35%]]
