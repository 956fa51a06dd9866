"""What a sensitivity analysis tries when the spec asks for nothing in particular."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from bayesreport import Checks, Context, Scenario, Text, say
from bayesreport.kit.wording import quoted
from bayesreport_normal_missing_data.beliefs import Belief
from bayesreport_normal_missing_data.keys import Keys
from bayesreport_normal_missing_data.maths.linear import Floats
from bayesreport_normal_missing_data.maths.marginals import Normal
from bayesreport_normal_missing_data.plans import Work
from bayesreport_normal_missing_data.report.wording import Wording
from bayesreport_normal_missing_data.sample import suggested_prior
from bayesreport_normal_missing_data.searches import Link, links, losses, normal_prior, prior_weight, shifts
from bayesreport_normal_missing_data.shifts import dropout_shares
from bayesreport_normal_missing_data.study import Study


def standard_checks(keys: Keys, context: Context) -> Checks:
    study = Study(keys, context)
    recovery = Work(study).recovery
    groups = {claim.path.partition(".")[0] for claim in context.claims}
    # Only what bears on the claims is tried, since surviving an irrelevant change shows nothing.
    parts = {group if group in ("recovery", "allocation") else "estimates" for group in groups}
    if not parts:
        present = {"estimates": study.is_estimating, "recovery": keys.recovery, "allocation": keys.allocation}
        parts = {part for part, given in present.items() if given}
    searches = [
        *(shifts(study) if "estimates" in parts else ()),
        *links(study, parts),
        *prior_weight(study),
        *(losses(recovery) if "recovery" in parts else ()),
    ]
    return Checks(list(_tracked(study, parts)), dict(_scenarios(study, parts)), searches)


def _tracked(study: Study, parts: set[str]) -> Iterator[str]:
    keys, name, group = study.keys, study.main.name, study.main.group
    if "estimates" in parts and study.posterior:
        yield from {
            "mean": (f"posterior.mean.{name}", f"posterior.sd.{name}"),
            "contrast": (f"contrasts.{name}.mean", f"contrasts.{name}.prob_positive"),
            "group": (f"groups.{group}.mean.{name}", f"groups.{group}.sd.{name}"),
            "adjusted": (f"groups.{group}.adjusted.{name}.mean",),
            "difference": (
                f"groups.{group}.ratio.{name}.median"
                if study.main.logged
                else f"groups.{group}.difference.{name}.mean",
            ),
            "intercept": ("regression.intercept.mean",),
            "slope": (f"regression.coefficients.{name}.mean",),
        }[study.main.kind]
    if "recovery" in parts and keys.recovery:
        yield "recovery.prob_feasible" if study.known is None else "recovery.share_recoverable"
        yield "recovery.extra"
    if "allocation" in parts and (plan := keys.allocation):
        yield "allocation.cost" if plan.sd else f"allocation.sd.{plan.targets[0]}"


def _scenarios(study: Study, parts: set[str]) -> Iterator[tuple[str, Scenario]]:
    prior, patterns, weights = study.prior, study.patterns, study.main.estimand.weights
    if "estimates" in parts:
        yield from _comparisons(study)
    if prior:
        if patterns and patterns.group_seen.all() and _affords_a_row(study.keys):
            none = Scenario({"prior": "diffuse"}, say("No prior on the means"), _without_prior, distance=1)
            yield "Diffuse prior", none
        wide, narrow = (normal_prior(prior.mean, prior.covariance * factor) for factor in (4, 1 / 4))
        yield "Prior twice as wide", Scenario(wide, say("A prior twice as wide"), _weaker, distance=1)
        yield "Prior half as wide", Scenario(narrow, say("A prior half as wide"), _stronger, distance=1)
        if "estimates" in parts:
            step = 2 * _one_sd(prior.covariance, weights)
            for side, way in ((-1, "lower"), (1, "higher")):
                centre = prior.mean + side * step
                yield f"Prior 2 sd {way}", _displaced(study, centre, prior.covariance, 2)
    elif (
        patterns
        and "estimates" in parts
        and study.main.kind in ("mean", "contrast")
        and len(patterns.origin) == 1
    ):
        # A quarter of the data's weight, centred where the data make the main quantity unlikely.
        data = study.likelihoods[0].scaled
        centre, step = data.origin + data.centre, 3 * _one_sd(data.covariance, weights)
        for side, way in ((-1, "lower"), (1, "higher")):
            moved = _displaced(study, centre + side * step, 4 * data.covariance, 3)
            yield f"Prior 3 standard errors {way}", moved
    elif patterns and "estimates" in parts and len(patterns.origin) > 1:
        # A quarter of a group's weight, and wide enough to reach each group in about 3 sds.
        means = np.array([each.origin + each.scaled.centre for each in study.likelihoods])
        spread = 4 * study.covariance * len(means) / patterns.rows + np.diag(means.var(axis=0)) / 9
        yield (
            "Groups alike",
            Scenario(normal_prior(means.mean(axis=0), spread), say("A prior that the groups are alike")),
        )
    if study.known is None:
        yield from _covariance_priors(study)
        return
    yield (
        "Every sd a fifth larger",
        Scenario({"covariance": (study.known * 1.2**2).tolist()}, say("Every SD a fifth larger")),
    )
    if link := Link.of(study, parts):
        yield "Correlation a tenth weaker", Scenario(link.times(0.9), say("Correlation a tenth weaker"))
        if link.most >= 1.1:
            yield (
                "Correlation a tenth stronger",
                Scenario(link.times(1.1), say("Correlation a tenth stronger")),
            )


def _displaced(study: Study, mean: Floats, covariance: Floats, distance: float) -> Scenario:
    """A prior with another centre, which is given in the units of the main subject where it has one."""
    words, main = Wording(study), study.main
    subject = main if main.kind == "contrast" else study.subjects.means[int(main.estimand.weights.argmax())]
    weights = subject.estimand.weights
    centre, sd = float(weights @ mean), math.sqrt(weights @ covariance @ weights)
    shown = words.amount(subject, centre, Belief(Normal(centre, sd), study.keys.level))
    slots = {"label": words.label(subject), "value": shown}

    def sentence(changes: bool) -> Text:
        said = Text("A prior that put the {label} near {value} would change the verdict.", **slots)
        return said if changes else _unmoved()

    return Scenario(normal_prior(mean, covariance), say("A prior near {value}", **slots), sentence, distance)


def _unmoved() -> Text:
    return Text("The other priors that were tried give the same verdict.")


def _weaker(changes: bool) -> Text:
    return Text("Trusting the prior less would change the verdict.") if changes else _unmoved()


def _stronger(changes: bool) -> Text:
    return Text("Trusting the prior more would change the verdict.") if changes else _unmoved()


def _without_prior(changes: bool) -> Text:
    return Text(
        "Ignoring the prior belief would change the verdict."
        if changes
        else "Ignoring the prior belief would not change the verdict."
    )


def _comparisons(study: Study) -> Iterator[tuple[str, Scenario]]:
    keys, patterns, baseline = study.keys, study.patterns, quoted(study.subjects.baseline)

    def jumping(changes: bool) -> Text:
        return Text(
            "If those who dropped out went on like {baseline}, the verdict would change."
            if changes
            else "If those who dropped out went on like {baseline}, the verdict would be the same.",
            baseline=baseline,
        )

    if keys.jumps:
        yield (
            "Missing at random",
            Scenario({"compare.dropouts": "at-random"}, say("Dropouts go on like their own group")),
        )
    elif (
        keys.compare
        and patterns
        and not keys.regression
        and dropout_shares(patterns, keys.positions(study.subjects.outcomes)).any()
    ):
        label = say("Dropouts go on like {baseline}", baseline=baseline)
        yield (
            "Jump to reference",
            Scenario({"compare.dropouts": "jump-to-reference"}, label, jumping, distance=1),
        )


def _affords_a_row(keys: Keys) -> bool:
    plan = keys.allocation
    return not (plan and plan.budget and plan.budget < plan.cost.complete)


def _one_sd(covariance: Floats, weights: Floats) -> Floats:
    """The likeliest move of the means that moves a contrast by one sd."""
    return covariance @ weights / math.sqrt(weights @ covariance @ weights)


def _covariance_priors(study: Study) -> Iterator[tuple[str, Scenario]]:
    wishart, size = study.keys.wishart(), len(study.names)

    def scaled(factor: float, df: float) -> dict[str, Any]:
        return {"covariance_prior": {"df": df, "scale": (factor * wishart.scale).tolist()}}

    if wishart.df:
        stronger = Scenario(scaled(2, 2 * wishart.df), say("Prior on the covariance twice as strong"))
        yield "Prior on the covariance twice as strong", stronger
        yield "Prior variances doubled", Scenario(scaled(2, wishart.df), say("Prior variances doubled"))
    elif study.patterns and size > 1:
        df, scale = suggested_prior(study.patterns)
        weak = {"covariance_prior": {"df": df, "scale": {"sd": scale}}}
        yield "Weak prior of no correlation", Scenario(weak, say("A weak prior of no correlation"))
