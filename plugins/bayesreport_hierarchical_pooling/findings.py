"""What page one says, in words that need no statistics."""

from collections.abc import Iterator

from bayesreport import Answer, Assumption, Finding, Observation, Plural, Value, look_up
from bayesreport.kit.estimates import at_level
from bayesreport.kit.sides import likelier_side
from bayesreport.kit.wording import listed
from bayesreport_hierarchical_pooling.values import Values, group_values
from bayesreport_hierarchical_pooling.words import Wording

_NAMED = 3


def observations(words: Wording) -> Iterator[Finding]:
    groups = words.study.groups
    data = groups.data.take(groups.used)
    raw, count = data.raw(), words.group.counted(len(data))
    if data.bend:
        slots = {
            "outcomes": words.outcome.counted(data.observed.sum()),
            "size": words.unit.counted(data.size.sum()),
        }
        yield Observation("The data show {outcomes} in {size}, from {groups}.", groups=count, **slots)
    else:
        low, high = Value(raw.min()), Value(raw.max())
        yield Observation(
            "The estimates from {groups} run from {low} to {high}.", groups=count, low=low, high=high
        )
    if groups.left_out:
        yield Observation("Left out: {names}.", names=listed(sorted(groups.left_out), _NAMED))


def estimates(words: Wording, values: Values, ranking: bool = True) -> Iterator[Finding]:
    """Of the stated analysis, or of a repair. They are about what the first claim is about."""
    claims, test = words.study.context.claims, words.study.keys.test
    subjects = [side.subject for claim in claims if (side := words.side(claim))]
    centre = next((path for path in subjects if path != "new_group" and look_up(values, path)), "typical")
    typical, new = look_up(values, centre), look_up(values, "new_group")
    quantity = words.quantity(centre)
    data, scale = words.study.kind.take(words.study.groups.used), words.scale
    if is_unseen := data.bend and not data.observed.any():
        # With nothing seen, the estimate would be the prior's.
        yield Answer(
            "The {rate} is probably below {high}.", rate=quantity, high=scale.between(typical["eti"])[1]
        )
    else:
        yield Answer(
            "The {rate} is about {mean}.", rate=quantity, mean=scale.shown(typical["median"], typical["eti"])
        )
    if claims or not is_unseen:
        low, high = scale.between(typical["eti"])
        yield Finding("The {rate} is probably between {low} and {high}.", rate=quantity, low=low, high=high)
    low, high = scale.between(new["eti"])
    yield Finding(
        "For a new {group} it is probably between {low} and {high}.",
        group=words.group.one,
        low=low,
        high=high,
    )
    yield from at_level(words.study.keys.level)
    if test and not claims:
        yield likelier_side(quantity, scale.typed(test.value), typical["prob_above"], typical["prob_below"])
    if ranking and not claims:
        yield from _standing_out(words, values)
    yield Assumption("This assumes that a new {group} would be like the ones counted.", group=words.group.one)


def _standing_out(words: Wording, values: Values) -> Iterator[Finding]:
    sides, groups = look_up(values, "standing_out"), group_values(values)
    if not any(sides.values()):
        yield Finding("No {group} stands out clearly.", group=words.group.one)
    if high := sorted(sides["above"], key=lambda name: -groups[name]["median"]):
        template = Plural("{names} stands out as high.", "{names} stand out as high.", len(high))
        yield Finding(template, names=listed(high, _NAMED))
    if low := sorted(sides["below"], key=lambda name: groups[name]["median"]):
        template = Plural("{names} stands out as low.", "{names} stand out as low.", len(low))
        yield Finding(template, names=listed(low, _NAMED))
