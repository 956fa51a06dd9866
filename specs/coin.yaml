title: Is the coin biased towards tails?
subtitle: A Bayesian analysis of 9 tails in 12 tosses
summary: Twelve tosses are few, so the answer leans on what one believed beforehand (@sec-priors).
analyses:
  - id: coin
    plugin: conjugate-beta
    title: The rate of tails
    rationale: Nothing is known of this coin, so every rate starts out equally likely.
    words: {trial: toss, success: tail, failure: head, rate: rate of tails}
    prior: uniform
    data: {successes: 9, trials: 12}
    test: {value: 1/2, alternative: greater}
    predict: {trials: 10}
    claim: test.prob_above > 0.95
    answer: {holds: The coin favours tails, fails: A bias towards tails is not shown}

  - id: priors
    plugin: sensitivity
    title: Other priors
    target: coin
    track: [posterior.mean, test.prob_above, test.log10_bf10]
    scenarios:
      Fair: {prior: {alpha: 5, beta: 5}}
      Favours tails: {prior: {alpha: 10, beta: 1}}
      Favours heads: {prior: {alpha: 1, beta: 10}}
    tipping: {vary: prior.strength, from: 0.1, to: 1000, with: {prior: {mean: 1/2, strength: 2}}}
