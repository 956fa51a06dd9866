title: Means in trouble
analyses:
  - &mean
    id: a1
    plugin: normal-missing-data
    data: {file: readings.csv, columns: [wild]}
    covariance: unknown
    prior: diffuse
    claim: posterior.mean.wild > 0.75
  - {<<: *mean, id: a2, data: {file: readings.csv, columns: [skewed]}, claim: posterior.eti.skewed.0 > 1.25}
  - {<<: *mean, id: a3, data: {file: readings.csv, columns: [drifting]}, claim: posterior.eti.drifting.0 > 1.1}
  - {<<: *mean, id: a4, data: {file: readings.csv, columns: [binary]}, claim: posterior.eti.binary.0 > 0.1}
  - {<<: *mean, id: a5, data: {file: readings.csv, columns: [even, gappy]}, claim: posterior.mean.gappy > -0.5}
  - id: a6
    plugin: normal-missing-data
    data: {file: readings.csv, columns: [even]}
    covariance: {sd: 0.25}
    prior: {mean: [5.5], covariance: {sd: 0.05}}
    claim: posterior.eti.even.0 > 0.5
  - id: a7
    plugin: normal-missing-data
    data: {file: readings.csv, columns: [even, curved, skewed]}
    covariance: unknown
    prior: diffuse
    log: [skewed]
    regression: {outcome: curved, predictors: [even]}
  - id: a8
    plugin: normal-missing-data
    data: {file: readings.csv, columns: [even, scattered], by: arm}
    covariance: unknown
    prior: diffuse
    compare: {baseline: bravo, adjust: [even]}
  - {id: a9, plugin: sensitivity, target: a6, power_scaling: true}
