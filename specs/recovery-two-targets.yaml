title: Can automatic scores make up for lost expert ratings?
subtitle: The problem of Capéraà and Côté, with two targets and a normal prior
analyses:
  - id: plan
    plugin: normal-missing-data
    title: Recovering two ratings at once
    text: >-
      Experts were to rate 200 translations for accuracy and fluency, and 30 of their forms were lost.
      Two automatic scores cost almost nothing. All the numbers are made up for this example.
    variables: [overlap, perplexity, accuracy, fluency]
    words: {row: translation}
    covariance:
      sd: [8, 12, 0.9, 0.7]
      correlation:
        - [1, -0.3, 0.75, 0.3]
        - [-0.3, 1, -0.25, -0.7]
        - [0.75, -0.25, 1, 0.35]
        - [0.3, -0.7, 0.35, 1]
    prior:
      mean: [40, 55, 3.8, 4.1]
      covariance: {sd: [4, 6, 0.3, 0.3], correlation: 0}
    recovery: {target: [accuracy, fluency], planned: 200, complete: 170}
    allocation: {target: [accuracy, fluency], cost: {complete: 12, auxiliary: 0.5}, sd: 0.05}
    claim: recovery.feasible == true
    answer: {holds: Automatic scores can make up for the lost ratings, fails: Ask the experts again}
  - {id: checks, plugin: sensitivity, target: plan}
