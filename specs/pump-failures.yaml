title: Do the pumps meet their guarantee?
subtitle: At most one failure in 4,000 running hours (synthetic data)
analyses:
  - id: pumps
    plugin: conjugate-gamma
    title: The failure rate
    words: {event: failure, exposure: hour, rate: failure rate}
    prior: jeffreys
    data: {file: data/synthetic-pump-log.csv, events: failures, exposure: hours, by: station}
    test: {value: 1/4000}
    predict: {exposure: 50000}
    claim: test.prob_below > 90%
    answer: {holds: Accept the pumps, fails: Keep the pumps on trial}

  - {id: checks, plugin: sensitivity, target: pumps}
