"""The values of each group. A summary is computed for a batch of groups at once, when one first wants it."""

from collections.abc import Callable, Iterable
from functools import cached_property, partial
from typing import Any

import numpy as np

from bayesreport_conjugate_beta.differences import group_differences
from bayesreport_conjugate_beta.keys import BetaKeys
from bayesreport_conjugate_beta.maths.mixture import Mixture
from bayesreport_conjugate_beta.maths.shape import Shape, ess_elir
from bayesreport_conjugate_beta.study import Study

_BATCH = 4096


class _Batch:
    """The posteriors of some groups, and the summaries of them that have been asked for."""

    def __init__(self, beliefs: Mixture, keys: BetaKeys) -> None:
        self.beliefs = beliefs
        self.columns: dict[str, list[Any]] = {}
        self.summaries: dict[str, Callable[[], list[Any]]] = {
            "mean": lambda: beliefs.mean().tolist(),
            "sd": lambda: beliefs.sd().tolist(),
            "median": lambda: beliefs.quantile(0.5).tolist(),
            "mode": lambda: self.shape.modes(),
            "eti": lambda: np.transpose(beliefs.eti(keys.level)).tolist(),
            "hdi": lambda: self.shape.densest(keys.level),
            "ess": lambda: beliefs.ess().tolist(),
            "ess_elir": lambda: ess_elir(beliefs),
        }
        self.tests: dict[str, Callable[[], list[Any]]] = {}
        if test := keys.test:
            self.tests = {
                "prob_below": lambda: beliefs.tail(test.value, upper=False).tolist(),
                "prob_above": lambda: beliefs.tail(test.value, upper=True).tolist(),
            }

    @cached_property
    def shape(self) -> Shape:
        return Shape(self.beliefs)

    @cached_property
    def parts(self) -> list[Any]:
        """For each entry, the weight, alpha and beta of each component."""
        fields = [(np.exp(w), a, b) for w, a, b in self.beliefs.components]
        parts: list[Any] = np.transpose(fields, (2, 0, 1)).tolist()
        return parts

    def values(self, names: Iterable[str], entry: int) -> dict[str, Any]:
        """An entry's summaries, with a function in place of each that has not been computed yet."""
        known = self.columns
        return {
            name: known[name][entry] if name in known else partial(self._value, name, entry) for name in names
        }

    def _value(self, name: str, entry: int) -> Any:
        if name not in self.columns:
            self.columns[name] = (self.summaries.get(name) or self.tests[name])()
        return self.columns[name][entry]


def group_values(study: Study) -> dict[str, Any]:
    arm, keys, groups, strata = study.arm, study.keys, study.arm.data.groups, study.strata
    assert groups
    if strata:
        names, won, lost = strata.names, strata.successes[0, :-1], strata.failures[0, :-1]
        beliefs, positions = strata.posteriors[0], np.arange(len(names))
    else:
        # Groups with the same counts share one posterior.
        names, won, lost = groups.names, groups.successes, groups.failures
        counts, positions = np.unique(won + 1j * lost, return_inverse=True)
        beliefs = arm.prior.updated(counts.real, counts.imag)
    size = max(_BATCH // len(beliefs.components) ** 2, 1)
    batches = [
        _Batch(beliefs.take(slice(start, start + size)), keys)
        for start in range(0, positions.max() + 1, size)
    ]
    compared = _compared(study)

    def one_group(name: str, position: int, successes: int, failures: int) -> dict[str, Any]:
        batch, entry, trials = batches[position // size], position % size, successes + failures
        posterior = batch.values(batch.summaries, entry)
        posterior["components"] = lambda: arm.components(batch.parts[entry], successes, failures)
        values = {
            "data": {"successes": successes, "failures": failures, "trials": trials},
            "mle": successes / trials if trials else None,
            "posterior": posterior,
        }
        if batch.tests:
            values["test"] = batch.values(batch.tests, entry)
        return values | {key: by_name.get(name) for key, by_name in compared.items()}

    rows = zip(names, positions.tolist(), won.tolist(), lost.tolist(), strict=True)
    return {row[0]: partial(one_group, *row) for row in rows}


def _compared(study: Study) -> dict[str, dict[str, Any]]:
    """What a comparison adds to a group, by the group's name. It is null for one that takes no part."""
    league, strata = study.league, study.strata
    added: dict[str, dict[str, Any]] = {}
    if league and league.keys.best:
        for key, field in (("prob_best", "chances"), ("expected_loss", "losses")):
            value = partial(lambda field, entry: getattr(league.standing, field)[entry], field)
            added[key] = {name: partial(value, entry) for entry, name in enumerate(league.names)}
    if strata:
        added["weight"] = dict(zip(strata.names, strata.weights.tolist(), strict=False))
    if strata or (league and league.keys.baseline):
        added["difference"] = group_differences(study)
    return added
