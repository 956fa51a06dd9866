title: Hypotheses, events and groups in trouble
analyses:
  - id: a1
    plugin: discrete-hypothesis
    prior: {alfa: 0.5, bravo: 0.5}
    evidence:
      - binomial: {successes: 130, trials: 900, rate: {alfa: {alpha: 7.5, beta: 800.5}, bravo: 0.45}}
      - normal: {values: [1.5, 30.5, -22.5], mean: {alfa: 0.5, bravo: 1.5}, sd: 1.25}
        times: 2
    claim: posterior.alfa > 0.955
  - id: a2
    plugin: discrete-hypothesis
    prior: {alfa: 0.5, bravo: 0.5}
    loss: {mend: {alfa: 0, bravo: 2.5}, scrap: {alfa: 2.5, bravo: 0}}
    claim: decision.action == mend
  - id: a3
    plugin: conjugate-gamma
    prior: {shape: 0.5, rate: 2.5}
    data: {file: logs.csv, events: leaks, exposure: hours, by: pump}
    test: {value: 0.025}
    predict: {exposure: 100.5}
    claim: test.prob_below > 0.95
  - id: a4
    plugin: conjugate-gamma
    prior: {mean: 0.0015, sd: 0.0001}
    data: {events: 90, exposure: 1200.5}
    control: {prior: jeffreys, data: {events: 30, exposure: 800.5}}
    margin: 0.75
  - id: a5
    plugin: hierarchical-pooling
    data:
      groups:
        g1: {estimate: 1.5, se: 0.5}
        g2: {estimate: 1.1, se: 0.5}
        g3: {estimate: 0.9, se: 0.5}
        g4: {estimate: 1.7, se: 0.5}
        g5: {estimate: 1.2, se: 0.5}
        g6: {estimate: 40.5, se: 0.5}
    prior: {centre: {mean: 0.5, sd: 2.5}, spread: {half_normal: 1.5}}
    test: {value: 0.25}
  - id: a6
    plugin: hierarchical-pooling
    data: {file: logs.csv, events: leaks, exposure: hours, by: pump}
    prior: {centre: {mean: 3.5, sd: 0.5}, spread: {half_normal: 0.5}}
  - {id: a7, plugin: sensitivity, target: a3}
  - {id: a8, plugin: sensitivity, target: a1}
