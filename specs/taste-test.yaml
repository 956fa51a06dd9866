title: Can tasters tell the new recipe from the old?
subtitle: A triangle test, with citations and footnotes (synthetic data)
bibliography: references.bib
summary: |
  Each taster had three cups, two of one recipe and one of the other, and was asked for the odd one out.[^order]
  A taster who only guesses is right one time in three.

  [^order]: The cups were coded, and served in a random order.
analyses:
  - id: tasters
    plugin: conjugate-beta
    title: The share of right answers
    text: >-
      A Bayes factor compares how well two hypotheses predicted the data [@kass1995]. It leans on the prior more
      than an estimate does, so other priors are tried in @sec-priors, as @kruschke2021 advises.
    rationale: No panel has compared these recipes before.^[An earlier panel tasted the old recipe alone.]
    words: {trial: taster, success: right answer, failure: wrong answer, rate: share of right answers}
    prior: uniform
    data: {successes: 31, trials: 60}
    test: {value: 1/3, alternative: greater}
    claim: test.prob_above > 0.95
    answer: {holds: Tasters can tell the recipes apart, fails: No difference in taste is shown}

  - {id: priors, plugin: sensitivity, target: tasters}
