title: Does the one-page checkout sell more?
subtitle: An A/B test over two weeks, with visitors assigned at random (synthetic data)
analyses:
  - id: checkout
    plugin: conjugate-beta
    title: Orders with each checkout
    rationale: Past changes to the checkout have left conversion near 4%. Both arms get the same weak prior.
    words: {trial: visitor, success: order, rate: conversion rate}
    name: the new checkout
    prior: {mean: 4%, strength: 50}
    data: {successes: 268, trials: 5480}
    control:
      name: the old checkout
      prior: {mean: 4%, strength: 50}
      data: {successes: 221, trials: 5520}
    claim: difference.prob_positive > 0.95
    answer: {holds: Switch to the new checkout, fails: Keep the old checkout for now}

  - {id: checks, plugin: sensitivity, target: checkout}
