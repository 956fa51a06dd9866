title: Mean potency of 90 batches, with assays lost
subtitle: A synthetic study
analyses:
  - id: potency
    plugin: normal-missing-data
    title: Mean potency
    text: >-
      The data are synthetic. Every batch was read by a spectrometer, most were tested for hardness, and
      16 lost their laboratory assay. Is mean potency above 97.5% of the label claim?
    data: {file: data/synthetic-assay-study.csv, columns: [spectrometer, hardness, assay]}
    words: {row: batch, variables: {assay: potency}}
    units: {assay: "%"}
    covariance: unknown
    prior: diffuse
    recovery: {target: [assay], planned: 90, complete: 74}
    allocation: {target: [assay], cost: {complete: 150, auxiliary: 10}, budget: 12000}
    claim: posterior.eti.assay.0 > 97.5
    answer: {holds: The process meets its potency target, fails: The process is not shown to meet its target}
  - {id: checks, plugin: sensitivity, target: potency}
