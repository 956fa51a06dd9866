"""The question, the model and the prior; and what the appendix says of them."""

from collections.abc import Iterator

from bayesreport import Block, Column, Formula, Heading, Methods, Table, Text, Topic, sentences
from bayesreport_conjugate_beta.maths.mixture import Mixture
from bayesreport_conjugate_beta.prior_keys import MeanSd, MeanStrength, Quantiles, parts_of
from bayesreport_conjugate_beta.report.facts import (
    Facts,
    belief_name,
    outcome,
    percent,
    stated,
    trials,
)
from bayesreport_conjugate_beta.study import Arm

_LIKELIHOOD = r"s \mid \theta \sim \mathrm{Binomial}(n, \theta), \qquad "
_ONE_BETA = r"\theta \sim \mathrm{Beta}(\alpha, \beta)"
_MIXTURE = r"\theta \sim \sum_k w_k \, \mathrm{Beta}(\alpha_k, \beta_k)"


def model_and_prior(facts: Facts) -> Iterator[Block]:
    yield Heading("Model and prior")
    yield sentences(
        Text("The unknown is θ, the rate of success."),
        data_account(facts.arm),
        Text("Trials are taken to be independent and to share that rate, so for *s* successes in *n* trials"),
    )
    yield Formula(_LIKELIHOOD + (_ONE_BETA if facts.arm.prior.is_one_beta else _MIXTURE), "model")
    yield from prior_account(facts, facts.arm, "")


def data_account(arm: Arm) -> Text:
    data = arm.data
    return sentences(
        Text("The data are {outcome}.", outcome=outcome(data.successes, data.trials))
        if data.trials
        else Text("No trials have been observed."),
        data.account and data.account(),
    )


def _origin(arm: Arm) -> Text:
    """How the spec's keys became the prior."""
    prior, history, robust = arm.keys.prior, arm.keys.history, arm.keys.robust
    name = belief_name(Mixture.weighted(parts_of(prior)))
    if isinstance(prior, MeanSd):
        template = "The prior is {name}, which has the stated mean of {mean} and sd of {sd}."
        start = Text(template, name=name, mean=stated(prior.mean), sd=stated(prior.sd))
    elif isinstance(prior, MeanStrength):
        template = "The prior is {name}, which has the stated mean of {mean} and strength of {strength}."
        start = Text(template, name=name, mean=stated(prior.mean), strength=stated(prior.strength))
    elif isinstance(prior, Quantiles):
        (p, x), (q, y) = sorted(prior.quantiles.items())
        template = "The prior is {name}, which puts {p} of belief below {x} and {q} below {y}, as stated."
        start = Text(template, name=name, p=percent(p), x=stated(x), q=percent(q), y=stated(y))
    elif prior == "jeffreys":
        start = Text("The prior is Jeffreys's, {name}.", name=name)
    elif parts_of(prior) == parts_of("uniform"):
        start = Text("The prior is uniform, {name}.", name=name)
    else:
        start = Text("The prior is {name}.", name=name)
    return sentences(
        start,
        Text(
            "It is updated with an earlier {outcome}, each trial counting as {weight} of a new one.",
            outcome=outcome(history.successes, history.trials),
            weight=percent(history.weight),
        )
        if history
        else None,
        Text(
            "A uniform component of weight {weight} is mixed in, in case the rest is wrong.",
            weight=stated(robust),
        )
        if robust
        else None,
        Text("The result, {name}, is the prior from here on.", name=belief_name(arm.prior))
        if history or robust
        else None,
    )


def prior_account(facts: Facts, arm: Arm, prefix: str) -> Iterator[Block]:
    """The prior of the arm whose values are under `prefix`, and how much it weighs."""
    elir, name = facts[f"{prefix}prior.ess_elir"], f"{prefix}components".replace(".", "-")
    weight = Text(
        "Its mean is {mean}, and by its mean and variance it is worth {size} (its effective sample size).",
        mean=facts.rate(f"{prefix}prior", "mean"),
        size=trials(facts[f"{prefix}prior.ess"]),
    )
    if arm.prior.is_one_beta:
        yield sentences(_origin(arm), weight)
        return
    yield sentences(
        _origin(arm),
        weight,
        Text("The expected local information ratio, another such measure, diverges: a parameter is below 1.")
        if elir is None
        else Text("By the expected local information ratio it is worth {size}.", size=trials(elir)),
        Text(f"@tbl-{name} lists the components."),
    )
    beliefs = ["prior", "posterior"] if arm.data.trials else ["prior"]
    columns = [Column("Component", "count")]
    for belief in beliefs:
        columns += [Column(f"{belief.capitalize()} weight", "probability"), Column("α"), Column("β")]
    listed = zip(*(facts[f"{prefix}{belief}.components"] for belief in beliefs), strict=True)
    rows = [
        [number, *(value for part in parts for value in part.values())]
        for number, parts in enumerate(listed, 1)
    ]
    caption = "Components of the control's mixture." if prefix else "Components of the mixture."
    yield Table(name, caption, columns, rows)


def methods(facts: Facts) -> Methods:
    keys, control = facts.keys, facts.study.control
    covers: list[Topic] = ["posterior", "prior_check"]
    if keys.test or keys.rope or keys.design or "loss" in keys.model_fields_set:
        covers.append("decision")
    return Methods(
        model=sentences(
            Text("Independent trials with one rate of success."),
            Text("The control has a rate of its own, independent of the first.") if control else None,
            Text("Each group is also analysed alone, under the same prior.")
            if facts.arm.data.groups
            else None,
        ),
        prior=sentences(
            _origin(facts.arm),
            Text("For the control: {origin}", origin=_origin(control)) if control else None,
        ),
        method=sentences(
            Text("Conjugate updating in closed form; intervals by root finding."),
            Text("The arms are compared by adaptive Gauss–Legendre integration.") if control else None,
            facts.study.design.method() if facts.study.design else None,
        ),
        error="Nothing is drawn at random. Numerical error is below one part in a million.",
        covers=covers,
    )
