"""Where each arm's data and prior come from."""

from collections.abc import Iterator

from bayesreport import Block, Column, Plural, Table, Text, say, sentences
from bayesreport.kit.wording import percent
from bayesreport_conjugate_beta.arm import Arm
from bayesreport_conjugate_beta.maths.mixture import Mixture
from bayesreport_conjugate_beta.prior_keys import Quantiles, parts_of
from bayesreport_conjugate_beta.report.facts import Facts, belief_name


def account(facts: Facts) -> Iterator[Block]:
    study, words = facts.study, facts.words
    names = (words.name, words.control) if study.control else (None,)
    arms = list(zip(study.arms, ("", "control."), names, strict=False))
    sources = {str(text): text for arm in study.arms if (text := _source(arm))}
    if study.control and len({str(_prior(facts, arm, prefix, None)) for arm, prefix, _ in arms}) == 1:
        priors = [Text("Both arms have the same prior."), _prior(facts, facts.arm, "", None)]
    else:
        priors = [_prior(facts, *each) for each in arms]
    mixtures = [(prefix, name) for arm, prefix, name in arms if not arm.prior.is_one_beta]
    yield sentences(
        *sources.values(), *priors, Text("@tbl-components lists the components.") if mixtures else None
    )
    if mixtures:
        yield _components(facts, mixtures)


def _source(arm: Arm) -> Text | None:
    if not ((rows := arm.data.rows) and rows.table):
        return None
    blank = 0 if arm.data.proxy else rows.blank_rows
    return rows.table.account(Plural("{count} row has no result.", "{count} rows have no result.", blank))


def origin(facts: Facts, arm: Arm, prefix: str, name: str | None) -> Text:
    """How the spec's keys became the prior."""
    prior, history, robust = arm.keys.prior, arm.keys.history, arm.keys.robust
    stated = belief_name(Mixture.weighted(parts_of(prior)))
    if prior == "jeffreys":
        stated = say("Jeffreys's, {beta}", beta=stated)
    elif parts_of(prior) == parts_of("uniform"):
        stated = say("uniform, {beta}", beta=stated)
    texts = [
        Text("The prior for {name} is {prior}." if name else "The prior is {prior}.", name=name, prior=stated)
    ]
    if source := facts.study.context.looked_up.get(f"{prefix}prior"):
        texts.append(Text("It is taken from the analysis “{source}”.", source=source))
    if isinstance(prior, Quantiles):
        (p, x), (q, y) = ((percent(mass), percent(rate)) for mass, rate in sorted(prior.quantiles.items()))
        texts.append(
            Text("As stated, it puts {p} of belief below {x} and {q} below {y}.", p=p, x=x, q=q, y=y)
        )
    if history:
        texts.append(
            Text(
                "It is updated with an earlier {outcome}, at {weight} of their weight.",
                outcome=facts.words.outcome(history.successes, history.trials),
                weight=percent(history.weight),
            )
        )
    if robust:
        texts.append(
            Text(
                "To allow for its being wrong, {weight} of the weight goes to a uniform part.",
                weight=percent(robust),
            )
        )
    return sentences(*texts)


def _prior(facts: Facts, arm: Arm, prefix: str, name: str | None) -> Text:
    if arm.prior.is_vague:
        return origin(facts, arm, prefix, name)
    return sentences(
        origin(facts, arm, prefix, name),
        Text(
            "Its mean is {mean}, and it is worth {size}.",
            mean=facts.rate(f"{prefix}prior", "mean"),
            size=facts.worth(arm.worth),
        ),
        Text("That worth is its expected local information ratio (ELIR).")
        if not arm.prior.is_one_beta and arm.worth == facts[f"{prefix}prior.ess_elir"]
        else None,
    )


def _components(facts: Facts, mixtures: list[tuple[str, str | None]]) -> Table:
    has_data = any(arm.data.trials for arm in facts.study.arms)
    columns = [Column(say("Arm"), "text"), Column("α"), Column("β"), Column(say("Prior weight"), "chance")]
    columns.append(Column(say("Weight after the data"), "chance"))
    rows = [
        [name, before["alpha"], before["beta"], before["weight"], after["weight"]]
        for prefix, name in mixtures
        for before, after in zip(
            facts[f"{prefix}prior.components"], facts[f"{prefix}posterior.components"], strict=True
        )
    ]
    shown = slice(0 if facts.study.control else 1, None if has_data else -1)
    return Table(
        "components", Text("The components of the prior."), columns[shown], [row[shown] for row in rows]
    )
