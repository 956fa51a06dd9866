"""The section of the report, and its entry in the appendix."""

from collections.abc import Iterator
from itertools import islice

from bayesreport import Block, Column, Formula, Heading, Methods, Table, Text, Value, look_up, say, sentences
from bayesreport.kit.wording import as_typed, capitalised
from bayesreport_hierarchical_pooling import figures
from bayesreport_hierarchical_pooling.findings import estimates, observations
from bayesreport_hierarchical_pooling.values import Values, group_values, worth
from bayesreport_hierarchical_pooling.words import Wording

_POOLING = Formula(
    r"\eta_j \sim \mathrm{N}(\mu, \tau^2), \quad \mu \sim \mathrm{N}(m, s^2), \quad "
    r"\tau \sim |\mathrm{N}(0, c^2)|",
    "pooling",
)


def blocks(words: Wording, values: Values) -> Iterator[Block]:
    study, groups = words.study, group_values(values)
    names = [name for name, used in zip(study.groups.names, study.groups.used, strict=True) if used]
    ranked = {name: groups[name] for name in sorted(names, key=lambda name: -groups[name]["median"])}
    paths = [claim.path.removeprefix("groups.") for claim in study.context.claims]
    keep = [name for name in ranked if any(path.startswith(f"{name}.") for path in paths)]
    keep += islice((name for name in ranked if ranked[name]["stands_out"]), 6)
    yield from observations(words)
    yield from estimates(words, values)
    yield sentences(
        study.groups.account() if study.groups.account else None,
        Text(
            "Each {group} has its own {rate}, and the data show how much these differ (@fig-spread). "
            "@tbl-pooled gives what they have in common.",
            group=words.group.one,
            rate=words.rate,
        ),
        _as_prior(words),
    )
    yield _pooled(words, values)
    yield figures.funnel_and_spread(words, values)
    yield Heading(capitalised(words.group.many))
    yield Text(
        "Pooling draws each estimate towards the typical one, and the more so the less data it has "
        "(@fig-groups, @tbl-groups). One stands out if its interval and the typical one do not overlap; "
        "the order of the others may be luck."
    )
    yield figures.forest(words, values, ranked, keep)
    yield _league(words, ranked, set(keep))
    yield _methods(words)


def _as_prior(words: Wording) -> Text:
    noun = words.unit if words.study.kind.bend else words.group
    return Text(
        "As a prior for a new {group}, all this is worth {worth}.",
        group=words.group.one,
        worth=noun.counted(float(f"{worth(words.study):.2g}")),
    )


def _columns(words: Wording, estimate: str) -> list[Column]:
    return words.scale.columns(estimate, words.study.keys.level, words.threshold)


def _cells(words: Wording, summary: Values) -> list[object]:
    chance = [summary["prob_above"]] if words.study.keys.test else []
    return [
        words.scale.bare(summary["median"], summary["eti"]),
        words.scale.interval(summary["eti"]),
        *chance,
    ]


def _pooled(words: Wording, values: Values) -> Table:
    shown = [
        key for key in words.subjects if (key != "average" or words.study.kind.bend) and look_up(values, key)
    ]
    rows = [[capitalised(words.subjects[key]), *_cells(words, look_up(values, key))] for key in shown]
    spread = look_up(values, "spread")
    rows.append(
        [say("Spread"), spread["median"], Value(spread["eti"]), *[None] * bool(words.study.keys.test)]
    )
    caption = sentences(
        Text(
            "Estimates are medians. Half of all possible {groups} lie above the typical one.",
            groups=words.group.many,
        ),
        Text("Rates are per {unit}.", unit=words.scale.amount) if words.scale.per else None,
    )
    return Table(
        "pooled", caption, [Column(say("Quantity"), "text"), *_columns(words, say("Estimate"))], rows
    )


def _league(words: Wording, ranked: dict[str, Values], keep: set[str]) -> Table:
    if bend := words.study.kind.bend:
        own = [Column(capitalised(words.outcome.many), "count"), Column(capitalised(words.unit.many))]
    else:
        own = [Column(say("On its own")), Column(say("Standard error"))]
    columns = [
        Column(capitalised(words.group.one), "text"),
        *own,
        *[Column(say("On its own"), words.scale.kind)] * bool(bend),
    ]
    any_out = any(group["stands_out"] for group in ranked.values())
    columns += [*_columns(words, say("Pooled")), *[Column(say("Stands out"), "text")] * any_out]
    sides = {"above": say("high"), "below": say("low"), None: None}
    rows = []
    for name, group in ranked.items():
        first, second = group["data"].values()
        raw = [words.scale.bare(first / second, group["eti"])] if bend else []
        rows.append(
            [name, first, second, *raw, *_cells(words, group), *[sides[group["stands_out"]]] * any_out]
        )
    kept = [at for at, name in enumerate(ranked) if name in keep]
    return Table(
        "groups",
        Text("The {groups}, from the highest to the lowest.", groups=words.group.many),
        columns,
        rows,
        keep=kept,
    )


def _methods(words: Wording) -> Methods:
    if words.is_share:
        model = Text("The successes of group j are binomial, and the logit of its rate is η (@eq-pooling).")
    elif words.is_count:
        model = Text("The events of group j are Poisson, and the logarithm of its rate is η (@eq-pooling).")
    else:
        model = Text(
            "The estimate of group j is normal about η, with its stated standard error (@eq-pooling)."
        )
    mean, sd, scale = map(as_typed, words.study.prior)
    return Methods(
        model,
        Text("The centre μ has m = {m} and s = {s}. The spread τ has c = {c}.", m=mean, s=sd, c=scale),
        Text("Adaptive quadrature over η, μ and τ. Nothing is drawn at random."),
        Text("Probabilities are within 0.0001."),
        covers=("posterior", "prior_check", "model_check"),
        formulas=[_POOLING],
    )
