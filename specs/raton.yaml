title: ¿Es el ratón negro portador del gen del pelo marrón?
language: es
analyses:
  - id: raton
    plugin: discrete-hypothesis
    title: El genotipo del ratón
    text: >-
      El pelo negro (B) domina sobre el marrón (b). Los dos progenitores del ratón son Bb, y el ratón es negro.
      Cruzado con una hembra marrón, tiene siete crías, todas negras. La probabilidad de que no lleve el gen
      del pelo marrón es entonces exactamente {{ raton.exact.BB }}.
    rationale: Las leyes de Mendel dan la distribución a priori, pues cada progenitor transmite B o b con igual probabilidad.
    claim: groups.portador < 5%
    answer: {holds: "No: es muy improbable que sea portador", fails: Puede que sea portador}
    prior: {BB: 1/4, Bb: 1/2, bb: 1/4}
    evidence:
      - name: Pelo negro
        likelihood: {BB: 1, Bb: 1, bb: 0}
      - name: Crías negras
        binomial: {successes: 7, trials: 7, rate: {BB: 1, Bb: 1/2, bb: 0}}
    groups:
      portador: [Bb, bb]
  - {id: sensibilidad, plugin: sensitivity, target: raton}
