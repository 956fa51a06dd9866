title: Should the patient be treated?
subtitle: A screening result and the decision that follows (synthetic figures)
analyses:
  - id: patient
    plugin: discrete-hypothesis
    title: The patient
    text: >-
      The screen finds 90% of cases and wrongly flags 8% of healthy people. Losses are in days of good
      health: treatment costs 10, and a missed case 60. A laboratory test could be ordered first.
    rationale: The prior is the share of this clinic's patients who have the disease.
    claim: decision.action == treat
    answer: {holds: "Yes: treating is better than waiting", fails: "No: waiting is better"}
    prior: {ill: 2%, well: 98%}
    evidence:
      - name: Rash
        likelihood: {ill: 60%, well: 20%}
      - name: Positive screen
        likelihood: {ill: 90%, well: 8%}
    loss:
      treat: {ill: 10, well: 10}
      wait: {ill: 60, well: 0}
    next:
      probabilities:
        ill: {positive: 97%, negative: 3%}
        well: {positive: 2%, negative: 98%}
  - {id: checks, plugin: sensitivity, target: patient}
