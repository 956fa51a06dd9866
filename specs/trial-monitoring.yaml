title: Should the trial go on?
subtitle: Second look at a single-arm trial (synthetic data)
analyses:
  - id: trial
    plugin: conjugate-beta
    title: The response rate
    words: {trial: patient, success: response, rate: response rate}
    prior: jeffreys
    data: {sequence: NRNNR NNNRN RNNRN NNRNR, success: R}
    design:
      trials: 50
      above: 20%
      probability: 95%
      looks: {from: 10, every: 10}
      futility: 5%         # stop if success at the end becomes less likely than this
      early_success: 99.5% # stop if the goal is already this sure
      rates: [30%, 40%]
