language: fr
title: Le capteur peut-il compenser les dosages perdus ?
subtitle: Un plan de rattrapage, d’après Capéraà et Côté
analyses:
  - id: plan
    plugin: normal-missing-data
    title: Rattraper la précision prévue
    text: >-
      Le laboratoire devait doser le sucre de 120 fûts de sirop d’érable, mais 24 prélèvements ont été perdus.
      Un capteur optique donne une mesure voisine sans ouvrir le fût. Tous les chiffres sont fictifs.
    variables: [capteur, dosage]
    words: {row: fût}
    units: {dosage: °Bx}
    covariance: {sd: [0.9, 0.6], correlation: 0.85}
    prior: diffuse
    recovery: {target: [dosage], planned: 120, complete: 96}
    claim: recovery.extra <= 50
    answer: {holds: Compensez la perte avec le capteur, fails: Refaites les dosages}
  - {id: sensibilite, plugin: sensitivity, target: plan}
