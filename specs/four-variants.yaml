title: Which subject line gets the most clicks?
subtitle: Four variants, sent at random (synthetic data)
analyses:
  - id: lines
    plugin: conjugate-beta
    title: Clicks for each subject line
    words: {trial: email, success: click, rate: click rate}
    prior: jeffreys
    data:
      groups:
        Current: {successes: 204, trials: 5000}
        Question: {successes: 271, trials: 5000}
        Discount: {successes: 223, trials: 5000}
        Short: {successes: 198, trials: 5000}
    compare: {best: highest, baseline: Current}
    claim: groups.Question.prob_best > 0.95
    answer: {holds: Send the question, fails: Keep testing}

  - {id: checks, plugin: sensitivity, target: lines}
