title: Can lot 2417 be released?
subtitle: Seal inspection of a random sample (synthetic data)
analyses:
  - id: lot
    plugin: conjugate-beta
    title: The pass rate
    rationale: Half of this supplier's lots pass at under 98%, and one in ten at under 94%.
    name: lot 2417
    words: {trial: seal, success: pass, failure: failure, rate: pass rate}
    prior:
      quantiles: {10%: 94%, 50%: 98%}
    data: {file: data/synthetic-seal-inspection.csv, column: result, success: pass, by: press}
    test: {value: 97%}
    loss: {under: 1, over: 4}             # overstating the pass rate is the costlier error
    predict: {trials: 200, at_least: 195} # the next carton
    claim: test.prob_above >= 0.95
    answer: {holds: Release the lot, fails: Hold the lot}

  - {id: checks, plugin: sensitivity, target: lot}
