# One page for each lot, and an index. The counts are synthetic.
title: Release of lot {{ row.lot }}
subtitle: Synthetic data
template: brief
for_each: {file: data/lots.csv, name: lot}
analyses:
  - id: lot
    plugin: conjugate-beta
    title: The pass rate
    words: {trial: unit, success: pass, failure: failure, rate: pass rate}
    prior: uniform
    data: {successes: "{{ row.passed }}", trials: "{{ row.tested }}"}
    test: {value: 95%}
    claim: test.prob_above > 0.9
    answer: {holds: Release the lot, fails: Hold the lot}
  - {id: checks, plugin: sensitivity, target: lot}
