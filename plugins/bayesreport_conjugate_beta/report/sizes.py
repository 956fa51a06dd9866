"""How large a rate or a difference is, and which group leads, as page one says it."""

from collections.abc import Iterator

from bayesreport import Answer, Claim, Finding, Text, Value
from bayesreport.kit.estimates import at_level
from bayesreport.kit.wording import listed, quoted
from bayesreport_conjugate_beta.league import League
from bayesreport_conjugate_beta.report import conclusions
from bayesreport_conjugate_beta.report.facts import Contrast, Facts
from bayesreport_conjugate_beta.words import points

LEADING = 0.75
"""A group is said to lead once its chance of being the best is above this."""


def size(facts: Facts, prefix: str, rate: str, repair: Text | None = None) -> Iterator[Finding]:
    if prefix and not facts[f"{prefix}data.trials"]:
        return
    sd, ends = facts[f"{prefix}posterior.sd"], facts[f"{prefix}posterior.eti"]
    low, high = (Value(end, "percent", min(2 * sd, 10 * end, 10 - 10 * end)) for end in ends)
    yield Finding(
        "{repair}, the {rate} is probably between {low} and {high}."
        if repair
        else "The {rate} is probably between {low} and {high}.",
        repair=repair,
        rate=rate,
        low=low,
        high=high,
    )
    yield from at_level(facts.keys.level)


def of_contrast(facts: Facts, contrast: Contrast, answers: bool = True) -> Iterator[Finding]:
    name, other, path = contrast
    if facts[path] is None:
        return
    (low, high), margin = facts[f"{path}.eti"], facts.keys.margin
    slots = {"rate": facts.words.rate, "name": name, "other": other}
    if answers and (low > 0 or high < 0):
        yield conclusions.of_difference(facts, contrast, low > 0)
    elif answers and margin and (low > margin if margin < 0 else high < margin):
        yield conclusions.of_difference(facts, contrast, margin < 0, margin)
    elif answers:
        yield Answer("The {rate} does not differ clearly between {name} and {other}.", **slots)
    if margin and not facts.is_said(f"{path}.prob_"):
        upper = facts[f"{path}.mean"] > margin
        yield Finding(
            "The chance that the {rate} for {name}, less that for {other}, is above {margin} is {p:chance}."
            if upper
            else "The chance that the {rate} for {name}, less that for {other}, is below {margin} is "
            "{p:chance}.",
            margin=points(margin),
            p=facts[f"{path}.prob_above_margin" if upper else f"{path}.prob_below_margin"],
            **slots,
        )
    elif answers and not facts.is_said(f"{path}.prob_"):
        upper = facts[f"{path}.mean"] >= 0
        yield Finding(
            "The chance that the {rate} is higher for {name} than for {other} is {p:chance}."
            if upper
            else "The chance that the {rate} is lower for {name} than for {other} is {p:chance}.",
            p=facts[f"{path}.prob_positive" if upper else f"{path}.prob_negative"],
            **slots,
        )
    unit = 50 * (high - low)
    near, far = sorted([abs(low), abs(high)]) if low * high >= 0 else (-low, high)
    slots |= {
        "first": str(Value(100 * near, "number", unit)),
        "second": str(Value(100 * far, "number", unit)),
    }
    if low * high < 0:
        yield Finding(
            "For {name} the {rate} is probably between {first} percentage points lower and {second} "
            "higher than for {other}.",
            **slots,
        )
    else:
        yield Finding(
            "The {rate} is probably {first} to {second} percentage points higher for {name} than for {other}."
            if high > 0
            else "The {rate} is probably {first} to {second} percentage points lower for {name} than "
            "for {other}.",
            **slots,
        )
    yield from at_level(facts.keys.level)


def of_league(facts: Facts, league: League) -> Iterator[Finding]:
    name = league.names[facts.rivals[0]]
    if league.keys.best:
        yield from _leader(facts, league)
    elif len(league.names) > 2:
        yield _against_baseline(facts, league)
    if league.baseline is None:
        yield from size(facts, f"groups.{name}.", facts.words.rate_for(quoted(name)))
    else:
        yield from of_contrast(facts, facts.contrast(name), not league.keys.best and len(league.names) == 2)


def _is_rival(claim: Claim, leader: str) -> bool:
    """Whether a claim is that some other group is the best."""
    return claim.path.endswith(".prob_best") and claim.path != f"groups.{leader}.prob_best"


def _leader(facts: Facts, league: League) -> Iterator[Finding]:
    first, second = (league.names[entry] for entry in league.ranking[:2])
    chance = facts[f"groups.{first}.prob_best"]
    if chance >= max(facts.keys.level, 0.9):
        yield conclusions.of_best(facts, first)
    elif chance > LEADING:
        yield Answer("“{name}” leads, but not beyond doubt.", name=first)
    else:
        yield Answer("No group is clearly the best.")
    if not facts.claims or facts.is_claimed("best") or any(_is_rival(claim, first) for claim in facts.claims):
        yield Finding(
            "The chance of having the highest {rate} is {p:chance} for “{first}” and {q:chance} for "
            "“{second}”."
            if league.keys.best == "highest"
            else "The chance of having the lowest {rate} is {p:chance} for “{first}” and {q:chance} for "
            "“{second}”.",
            rate=facts.words.rate,
            first=first,
            second=second,
            p=chance,
            q=facts[f"groups.{second}.prob_best"],
        )


def _against_baseline(facts: Facts, league: League) -> Answer:
    baseline = league.names[facts.rivals[1]]
    others = [league.names[entry] for entry in league.ranking if entry != league.baseline]
    # Among many groups some stand out by luck, so the bar rises with their number.
    bar = (1 - facts.keys.level) / 2 / len(others)
    leads = dict(zip(league.names, league.observed - league.observed[facts.rivals[1]], strict=True))
    higher, lower = (
        [
            name
            for name in others
            if sign * leads[name] > 0 and facts[f"groups.{name}.difference.{against}"] < bar
        ]
        for sign, against in ((1, "prob_negative"), (-1, "prob_positive"))
    )
    slots = {"rate": facts.words.rate, "name": listed(higher or lower, 4), "other": quoted(baseline)}
    if higher and lower:
        return Answer(
            "The {rate} is higher for {name} than for {other}, and lower for {lower}.",
            lower=listed(lower, 4),
            **slots,
        )
    if higher or lower:
        return Answer(
            "The {rate} is higher for {name} than for {other}."
            if higher
            else "The {rate} is lower for {name} than for {other}.",
            **slots,
        )
    return Answer("No group's {rate} differs clearly from that for {other}.", **slots)
