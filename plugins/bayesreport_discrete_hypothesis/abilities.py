"""What this plugin offers to a sensitivity analysis."""

import math
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from bayesreport import (
    Checks,
    Claim,
    Context,
    Curve,
    Densities,
    Event,
    Overrides,
    Result,
    Scenario,
    Search,
    Text,
    Unavailable,
    say,
)
from bayesreport.kit.wording import apart
from bayesreport_discrete_hypothesis.keys import Keys
from bayesreport_discrete_hypothesis.maths.belief import log_total, normalised, probability_of
from bayesreport_discrete_hypothesis.maths.likelihoods import Floats
from bayesreport_discrete_hypothesis.report.wording import step_name
from bayesreport_discrete_hypothesis.study import Study
from bayesreport_discrete_hypothesis.values import belief_values

_SEARCHED_RIVALS = 2
_SEARCHED_COUNTS = 2
_SMALL_MODEL = 200
_TRACKED_GROUPS = 2
_ODDS_RANGE = 1e6
_LEAST_LOG_WEIGHT = -700


def _with_prior(study: Study, logs: Floats) -> Overrides:
    # A weight that underflowed to 0 would rule its hypothesis out.
    weights = np.exp(np.maximum(logs - logs.max(), _LEAST_LOG_WEIGHT)) * (logs > -math.inf)
    return {"prior": None, "prior_odds": dict(zip(study.names, weights.tolist(), strict=True))}


def _with_odds(study: Study, members: NDArray[np.bool_], log_odds: float) -> Overrides:
    """The prior with these odds on some hypotheses, and the stated proportions on each side."""
    logs = study.belief.log_prior.copy()
    for side, log_weight in ((members, log_odds), (~members, 0)):
        # A side to which the stated prior gives nothing is shared out equally.
        shares = logs[side] if logs[side].max() > -math.inf else np.zeros(side.sum())
        logs[side] = normalised(shares) + log_weight
    return _with_prior(study, logs)


def _log_odds(study: Study, members: NDArray[np.bool_]) -> float:
    return log_total(study.belief.log_prior[members]) - log_total(study.belief.log_prior[~members])


def _subjects(study: Study, claims: Iterable[Claim]) -> dict[str, NDArray[np.bool_]]:
    """By path, the events whose prior odds are searched: those claimed, or else the leading hypotheses."""
    claimed = {claim.path.removeprefix("log10_"): study.event(claim.path) for claim in claims}
    if events := {path: event for path, event in claimed.items() if event is not None and not event.all()}:
        return events
    belief = study.belief
    rivals = [
        index for index in belief.ranking if index != study.focus and belief.log_likelihood[index] > -math.inf
    ]
    # A search on a lone rival would mirror the first.
    searched = [study.focus, *rivals[:_SEARCHED_RIVALS]] if len(rivals) > 1 else [study.focus]
    return {f"posterior.{study.names[index]}": study.members([study.names[index]]) for index in searched}


def _is_flat(log_prior: Floats) -> bool:
    return bool(np.ptp(log_prior[log_prior > -math.inf]) == 0)


def _search(study: Study, path: str, members: NDArray[np.bool_]) -> Search:
    name, log_odds = path.partition(".")[2], _log_odds(study, members)

    def sentence(odds: float, upward: bool, holds: bool) -> Text:
        prior = probability_of(members, study.belief.log_prior)
        return Text(
            "The verdict would change if the prior probability of “{name}” were above {p}."
            if upward
            else "The verdict would change if the prior probability of “{name}” were below {p}.",
            name=name,
            p=apart(odds / (1 + odds), prior, kind="percent"),
        )

    stated = math.exp(log_odds) if abs(log_odds) < math.log(1e290) else None
    return Search(
        name=f"odds.{path.removeprefix('posterior.')}",
        label=say("prior odds on “{name}”", name=name),
        overrides=lambda odds: _with_odds(study, members, math.log(odds)),
        start=min(1 / _ODDS_RANGE, (stated or 1) / 1000),
        stop=max(_ODDS_RANGE, (stated or 1) * 1000),
        scale="log",
        stated=stated,
        sentence=sentence,
    )


def _count_searches(study: Study) -> Iterator[Search]:
    """Each point scores its step again, so only the first steps of a small model are searched."""
    evidence = study.keys.evidence
    counted = [index for index, step in enumerate(evidence) if step.binomial and step.times == 1]
    for index in counted[:_SEARCHED_COUNTS] if len(study.names) * len(evidence) <= _SMALL_MODEL else ():
        yield _count_search(study, index)


def _count_search(study: Study, index: int) -> Search:
    counts, name = study.keys.evidence[index].binomial, step_name(study, index)
    assert counts
    stated, trials = counts.successes, counts.trials
    error = max(math.sqrt(stated * (trials - stated) / max(trials, 1)), 1)
    return Search(
        name=f"successes.{index}",
        label=say("count in “{step}”", step=name),
        overrides=lambda count: {f"evidence.{index}.binomial.successes": count},
        start=0,
        stop=trials,
        whole=True,
        stated=stated,
        sentence=lambda count, upward, holds: Text(
            "The verdict would change had “{step}” been {count:count} of {trials:count}.",
            step=name,
            count=count,
            trials=trials,
        ),
        distance=lambda count: (abs(count - stated) - 0.5) / error,
        subject="data",
    )


def standard_checks(keys: Keys, context: Context) -> Checks:
    study = Study(keys)
    log_prior, subjects = study.belief.log_prior, _subjects(study, context.claims)
    path, members = next(iter(subjects.items()))
    name, log_odds = path.partition(".")[2], _log_odds(study, members)
    scenarios = {}
    if np.ptp(np.exp(log_prior)) > 0:
        scenarios["Equal prior"] = Scenario(
            _with_prior(study, np.zeros(len(log_prior))),
            say("Equal prior"),
            lambda changes: Text(
                "Starting with all hypotheses equally likely would change the verdict."
                if changes
                else "Starting with all hypotheses equally likely would not change the verdict."
            ),
        )
    if not _is_flat(log_prior):
        for key, label, power in (
            ("Weaker prior", say("Prior half as strong"), 0.5),
            ("Stronger prior", say("Prior twice as strong"), 2),
        ):
            scenarios[key] = Scenario(_with_prior(study, log_prior * power), label)
    for sign, step in (("÷", -math.log(10)), ("×", math.log(10))) if math.isfinite(log_odds) else ():
        label = say("Prior odds on “{name}” {sign} 10", name=name, sign=sign)
        scenarios[f"Odds on {name} {sign} 10"] = Scenario(_with_odds(study, members, log_odds + step), label)
    groups = [f"groups.{group}" for group in list(keys.groups)[:_TRACKED_GROUPS]]
    return Checks(
        track=list(dict.fromkeys([path, *groups])),
        scenarios=scenarios,
        searches=[*(_search(study, *subject) for subject in subjects.items()), *_count_searches(study)],
    )


def densities(keys: Keys, context: Context) -> Densities:
    belief, names = Study(keys).belief, list(keys.names)
    return Densities(
        label=say("Hypothesis"),
        posterior=Curve(names, np.exp(belief.log_posterior)),
        prior=Curve(names, np.exp(belief.log_prior)),
        likelihood=Curve(names, np.exp(normalised(belief.log_likelihood))) if keys.evidence else None,
    )


def power_scaling(keys: Keys, context: Context, prior_power: float, likelihood_power: float) -> Result:
    belief = Study(keys).belief
    if prior_power != 1 and _is_flat(belief.log_prior):
        raise Unavailable(say("An equal prior is the same at every power, so this is no sign of robustness."))
    return Result(belief_values(Study(keys, belief.powered(prior_power, likelihood_power))))


def contamination(keys: Keys, context: Context, path: str) -> Event | None:
    study = Study(keys)
    inside, log_likelihood = study.event(path), study.belief.log_likelihood
    if inside is None or path.startswith("log10_"):
        return None
    return Event(
        log_marginal=log_total(study.belief.log_prior + log_likelihood),
        log_peak_inside=float(log_likelihood[inside].max(initial=-math.inf)),
        log_peak_outside=float(log_likelihood[~inside].max(initial=-math.inf)),
    )
