title: Is the black mouse a carrier of brown?
analyses:
  - id: mouse
    plugin: discrete-hypothesis
    title: The genotype of the mouse
    text: >-
      Black fur (B) is dominant over brown (b). Both parents of the mouse are Bb, and the mouse is black.
      Mated with a brown mouse, it has seven pups, all black. The probability that it carries no gene for
      brown is then exactly {{ mouse.exact.BB }}.
    rationale: Mendel's laws give the prior, since each parent passes on B or b with equal chance.
    claim: groups.carrier < 5%
    answer: {holds: "No: it is very unlikely to be a carrier", fails: It may be a carrier}
    prior: {BB: 1/4, Bb: 1/2, bb: 1/4}
    evidence:
      - name: Black coat
        likelihood: {BB: 1, Bb: 1, bb: 0}
      - name: Black pups
        binomial: {successes: 7, trials: 7, rate: {BB: 1, Bb: 1/2, bb: 0}}
    groups:
      carrier: [Bb, bb]
  - {id: checks, plugin: sensitivity, target: mouse}
