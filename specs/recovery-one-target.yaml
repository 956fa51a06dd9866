title: Can sensor readings make up for lost assays?
subtitle: The problem of Capéraà and Côté, with one target
analyses:
  - id: plan
    plugin: normal-missing-data
    title: Recovering the assay
    text: The standard deviations and the correlation are made up for this example.
    variables: [sensor, assay]
    words: {row: tablet}
    units: {assay: mg}
    covariance: {sd: [4, 2.5], correlation: 0.8}
    prior: diffuse
    recovery: {target: [assay], planned: 100, complete: 80}
    claim: recovery.extra <= 40
    answer: {holds: Make up the loss with the sensor, fails: Repeat the assays}
  - {id: checks, plugin: sensitivity, target: plan}
