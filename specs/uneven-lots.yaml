# It ends undecided: added up, the lots would pass, but two of them are far worse than the rest.
title: Is the supplier's pass rate above 97%?
subtitle: Ten lots, sampled on arrival (synthetic data)
analyses:
  - id: supplier
    plugin: conjugate-beta
    title: The pass rate
    words: {trial: valve, success: pass, failure: failure, rate: pass rate}
    prior: uniform
    data: {file: data/synthetic-shipment.csv, successes: passed, trials: tested}
    test: {value: 97%}
    claim: test.prob_above > 0.95
    answer: {holds: Approve the supplier, fails: Do not approve the supplier}
