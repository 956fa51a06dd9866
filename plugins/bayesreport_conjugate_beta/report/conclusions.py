"""The outcome of a claim as a sentence about the world. One that fails is only not shown."""

import math

from bayesreport import Answer, Claim, Text, message
from bayesreport.kit.wording import as_typed, percent, quoted
from bayesreport_conjugate_beta.assertions import assertion
from bayesreport_conjugate_beta.design.report import plan, standing
from bayesreport_conjugate_beta.report.facts import Contrast, Facts
from bayesreport_conjugate_beta.words import points

# Each by whether the claim holds, and whether it is about the upper side.
_RATE = {
    (True, True): message("The {rate} is above {value}."),
    (True, False): message("The {rate} is below {value}."),
    (False, True): message("It is not shown that the {rate} is above {value}."),
    (False, False): message("It is not shown that the {rate} is below {value}."),
}
_ESTIMATE = {
    (True, True): message("The estimate of the {rate} is above {value}."),
    (True, False): message("The estimate of the {rate} is below {value}."),
    (False, True): message("The estimate of the {rate} is too low."),
    (False, False): message("The estimate of the {rate} is too high."),
}
_ORDER = {
    True: message("The {rate} is higher for {name} than for {other}."),
    False: message("It is not shown that the {rate} is higher for {name} than for {other}."),
}
_LEAD = {
    True: message("The {rate} for {name} is more than {margin} above that for {other}."),
    False: message(
        "It is not shown that the {rate} for {name} is more than {margin} above that for {other}."
    ),
}
_NEAR = {
    (True, True): message("The {rate} for {name} is at most {margin} below that for {other}."),
    (True, False): message("The {rate} for {name} is at most {margin} above that for {other}."),
    (False, True): message("The {rate} for {name} may be more than {margin} below that for {other}."),
    (False, False): message("The {rate} for {name} may be more than {margin} above that for {other}."),
}
_RATIO = {
    (True, True): message("The {rate} for {name} is above {ratio} times that for {other}."),
    (True, False): message("The {rate} for {name} is below {ratio} times that for {other}."),
    (False, True): message(
        "It is not shown that the {rate} for {name} is above {ratio} times that for {other}."
    ),
    (False, False): message(
        "It is not shown that the {rate} for {name} is below {ratio} times that for {other}."
    ),
}
_BEST = {
    (True, True): message("The {rate} is highest for {name}."),
    (True, False): message("The {rate} is lowest for {name}."),
    (False, True): message("It is not shown that the {rate} is highest for {name}."),
    (False, False): message("It is not shown that the {rate} is lowest for {name}."),
}


def of_difference(
    facts: Facts, contrast: Contrast, upper: bool, margin: float = 0, holds: bool = True
) -> Answer:
    name, other, rate = contrast.name, contrast.other, facts.words.rate
    if margin and (margin < 0) == upper:
        return Answer(_NEAR[holds, upper], rate=rate, name=name, other=other, margin=points(abs(margin)))
    name, other = (name, other) if upper else (other, name)
    return Answer(
        (_LEAD if margin else _ORDER)[holds], rate=rate, name=name, other=other, margin=points(abs(margin))
    )


def of_best(facts: Facts, group: str, holds: bool = True) -> Answer:
    highest = not facts.keys.compare or facts.keys.compare.best != "lowest"
    return Answer(_BEST[holds, highest], rate=facts.words.rate, name=quoted(group))


def conclusion(facts: Facts, claim: Claim, holds: bool) -> Text | None:
    if design := facts.study.design:
        of_design = standing.conclusion if design.has_data else plan.conclusion
        if outcome := of_design(design, claim, holds):
            return outcome
    if claim.path == "best":
        return Text("The group most likely to be the best is “{name}”.", name=facts["best"])
    is_sure = claim.operator in (">", ">=") and claim.constant != "null" and claim.threshold >= 0.5
    if is_sure and claim.path == "predictive.prob_at_least" and (predict := facts.keys.predict):
        return Text(
            "Expect at least {outcome}." if holds else "Do not count on at least {outcome}.",
            outcome=facts.words.outcome(predict.at_least or 0, predict.trials),
        )
    if not (said := assertion(claim, facts.keys)) or said.subject in ("future", "loss") or said.is_denied:
        return None
    words, group = facts.words, said.group
    if said.subject == "best":
        return of_best(facts, str(group), holds)
    if said.is_of_contrast:
        if said.of_estimate or (said.subject == "odds_ratio" and said.threshold != 1):
            return None
        if said.subject == "ratio" and said.threshold != 1:
            slots = {"rate": words.rate, "name": words.name, "other": words.control}
            return Text(_RATIO[holds, said.upper], ratio=as_typed(said.threshold), **slots)
        margin = said.threshold if said.subject == "difference" else 0
        return of_difference(facts, facts.contrast(group), said.upper, margin, holds)
    rate = words.rate_for(words.control) if said.subject == "control" else words.own_rate
    rate = rate if group is None else words.rate_for(quoted(group))
    if math.isfinite(said.high - said.low):
        return Text(
            "The {rate} is between {low} and {high}."
            if holds
            else "It is not shown that the {rate} is between {low} and {high}.",
            rate=rate,
            low=percent(said.low),
            high=percent(said.high),
        )
    return Text(
        (_ESTIMATE if said.of_estimate else _RATE)[holds, said.upper],
        rate=rate,
        value=percent(said.threshold),
    )
