title: Rates in trouble
analyses:
  - &rate
    id: a1
    plugin: conjugate-beta
    prior: {mean: 0.985, strength: 400.5}
    data: {successes: 11, trials: 40}
    test: {value: 0.905}
    claim: test.prob_above > 0.975
  - {<<: *rate, id: a2, robust: 0.15, rope: [0.2, 0.355], predict: {trials: 9, at_least: 2}, accept: {support: Known}}
  - {<<: *rate, id: a3, prior: jeffreys, data: {file: counts.csv, successes: good, trials: tried}, test: {value: 0.7}}
  - {<<: *rate, id: a4, prior: uniform, data: {file: outcomes.csv, column: grade, success: pass}, test: {value: 0.6}}
  - {<<: *rate, id: a5, prior: uniform, data: {file: outcomes.csv, column: grade, success: pass, proxy: guess}}
  - id: a6
    plugin: conjugate-beta
    prior: uniform
    data: &alfa {file: counts.csv, successes: good, trials: tried, where: {arm: alfa}}
    control: {prior: uniform, data: {<<: *alfa, where: {arm: bravo}}}
    margin: 0.025
    claim: difference.prob_negative > 0.9
  - id: a7
    plugin: conjugate-beta
    prior: uniform
    data: {<<: *alfa, by: site}
    control: {prior: uniform, data: {<<: *alfa, where: {arm: bravo}, by: site}}
  - id: a8
    plugin: conjugate-beta
    prior: uniform
    history: {successes: 20, trials: 60, weight: 0.75}
    design: {trials: 40, above: 0.2, probability: 0.975}
    data: {successes: 8, trials: 40}
    claim: design.success == true
  - id: a9
    plugin: sensitivity
    target: a1
    scenarios: {alfa: {prior.mean: 0.355}}
    grid: {prior.mean: {from: 0.15, to: 0.95, steps: 3}, prior.strength: {from: 1.5, to: 9.5, steps: 3}}
    tipping: {vary: prior.strength, from: 1.5, to: 9000}
    power_scaling: true
    contamination: 0.125
