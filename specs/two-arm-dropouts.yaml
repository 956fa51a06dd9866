title: Does the drug lower blood pressure?
subtitle: A synthetic trial with dropouts
analyses:
  - id: trial
    plugin: normal-missing-data
    title: Systolic pressure at week 8
    text: >-
      The data are synthetic. 140 patients were randomised and seen at weeks 2, 4 and 8.
      Those whose pressure stayed high dropped out more often.
    data: {file: data/synthetic-blood-pressure.csv, columns: [baseline, week 2, week 4, week 8], by: arm}
    words: {row: patient, variables: {week 8: pressure at week 8}}
    units: {baseline: mmHg, week 2: mmHg, week 4: mmHg, week 8: mmHg}
    covariance: unknown
    prior: diffuse
    compare: {baseline: placebo, adjust: baseline}
    claim: groups.drug.difference.week 8.prob_negative > 97.5%
    answer: {holds: The drug lowers blood pressure, fails: The drug is not shown to lower blood pressure}
  - {id: checks, plugin: sensitivity, target: trial}
