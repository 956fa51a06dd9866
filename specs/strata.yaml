# The new treatment went mostly to late cases, so its total looks worse. Without `by`, the report says so.
title: Do more patients recover on the new treatment?
subtitle: Clinic records, by the stage of the illness (synthetic data)
analyses:
  - id: recovery
    plugin: conjugate-beta
    title: Recovery at each stage
    words: {trial: patient, success: recovery, rate: recovery rate}
    name: the new treatment
    prior: uniform
    data:
      file: data/synthetic-clinics.csv
      where: {arm: new}
      successes: recovered
      trials: patients
      by: stage
    control:
      name: standard care
      prior: uniform
      data:
        file: data/synthetic-clinics.csv
        where: {arm: standard}
        successes: recovered
        trials: patients
        by: stage
    claim: difference.prob_positive > 0.95

  - {id: checks, plugin: sensitivity, target: recovery}
