title: Do more than 75% of the summaries pass review?
subtitle: An automatic grader saw all 1,200, and an expert one in ten (synthetic data)
analyses:
  - id: review
    plugin: conjugate-beta
    title: The pass rate
    words: {trial: summary, success: pass, rate: pass rate}
    prior: uniform
    data:
      file: data/synthetic-reviews.csv
      column: expert
      success: pass
      proxy: automatic
      target_sd: 1.5%
    test: {value: 75%}
    claim: test.prob_above > 0.95

  - {id: checks, plugin: sensitivity, target: review}
