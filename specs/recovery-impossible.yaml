title: When extra readings cannot make up for a loss
subtitle: The problem of Capéraà and Côté, where their condition fails
analyses:
  - id: plan
    plugin: normal-missing-data
    title: A weakly correlated stand-in
    text: >-
      A freezer failure destroyed 35 of 100 blood samples. A questionnaire is cheap, but its score follows
      the blood marker only loosely. All the numbers are made up for this example.
    variables: [questionnaire, marker]
    words: {row: participant, variables: {marker: blood marker}}
    covariance: {sd: [10, 1.2], correlation: 0.45}
    prior: diffuse
    recovery: {target: [marker], planned: 100, complete: 65}
    claim: recovery.feasible == true
    answer: {holds: Send out more questionnaires, fails: Draw blood again; questionnaires will not do}
  - {id: checks, plugin: sensitivity, target: plan}
