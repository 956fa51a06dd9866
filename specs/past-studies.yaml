title: Does the treatment beat placebo?
subtitle: A small trial that borrows from the placebo arms of past studies (synthetic data)
analyses:
  - id: trial
    plugin: conjugate-beta
    title: The new trial
    rationale: The past studies stand in for most of a placebo arm, with one chance in five that they do not apply.
    words: {trial: patient, success: response, rate: response rate}
    name: the treatment
    prior: uniform
    data: {successes: 21, trials: 40}
    control:
      name: placebo
      prior: "{{ past.as_prior }}"
      robust: 0.2
      data: {successes: 3, trials: 12}
    claim: difference.prob_positive > 97.5%

  - id: past
    plugin: hierarchical-pooling
    title: Placebo in past studies
    words: {trial: patient, success: response, rate: response rate}
    prior: weak
    data: {file: data/synthetic-past-studies.csv, by: study, successes: responders, trials: patients}

  - {id: checks, plugin: sensitivity, target: trial}
