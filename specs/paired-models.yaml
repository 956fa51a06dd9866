title: Can the small model replace the current one?
subtitle: Three models on the same 300 questions (synthetic data)
analyses:
  - id: models
    plugin: conjugate-beta
    title: The accuracy of each model
    words: {trial: answer, success: right answer, failure: wrong answer, rate: accuracy}
    prior: uniform
    data: {file: data/synthetic-model-answers.csv, column: correct, success: 1, by: model, pair: question}
    compare: {best: highest, baseline: current}
    margin: -10%                          # the most accuracy that a cheaper model may cost
    claim: groups.small.difference.prob_above_margin > 0.95
    answer: {holds: The small model is good enough, fails: Keep the current model}

  - {id: checks, plugin: sensitivity, target: models}
