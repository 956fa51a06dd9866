"""The posterior of one rate: how the data made it, and its summaries."""

from collections.abc import Iterator
from functools import partial

from bayesreport import Block, Column, Figure, Table, Text, Value, say, sentences
from bayesreport.kit.wording import as_typed, capitalised
from bayesreport_conjugate_beta.report import figures
from bayesreport_conjugate_beta.report.curves import scaled_likelihood
from bayesreport_conjugate_beta.report.facts import Facts, belief_name, cell
from bayesreport_conjugate_beta.report.figures import Line


def result(facts: Facts) -> Iterator[Block]:
    arm = facts.arm
    if not arm.data.trials:
        yield sentences(
            Text("With no data, @tbl-summary and @fig-belief show the prior."), best_estimate(facts)
        )
        yield from (_summary_table(facts), _belief_figure(facts))
        return
    weight = facts["prior_weight"]
    # Where the prior weighs next to nothing, that figure would repeat the other.
    is_updated = (weight is None or weight > 0.01) and not facts.is_about_groups
    yield sentences(
        None if arm.data.proxy else Text("The posterior is {name}.", name=belief_name(arm.posterior)),
        Text("Of its mean, {weight:percent} comes from the prior and the rest from the data.", weight=weight)
        if weight and weight > 0.001
        else None,
        Text("@tbl-summary and @fig-belief summarise the {rate}.", rate=facts.words.own_rate),
        Text("@fig-update shows how the data changed the belief.") if is_updated else None,
        best_estimate(facts),
    )
    yield from (_summary_table(facts), _belief_figure(facts))
    if is_updated:
        yield _update_figure(facts)


def _update_figure(facts: Facts) -> Figure:
    arm = facts.arm
    alone = say("Costly labels alone" if arm.data.proxy else "Scaled likelihood")
    lines = [Line(say("Posterior"), arm.posterior), Line(alone, scaled_likelihood(arm.data))]
    panels, note = figures.overlaid(
        [*lines, Line(say("Prior"), arm.prior, behind=True)], facts.words.own_rate
    )
    caption = sentences(
        Text("Belief before and after the data, and what the data say alone."),
        Text("Under a uniform prior the last two coincide.")
        if arm.prior.is_uniform and not arm.data.proxy
        else None,
        note,
    )
    before, after = (facts.rate(belief, "mean") for belief in ("prior", "posterior"))
    alt = Text("The mean moves from {prior} to {mean}.", prior=before, mean=after)
    return Figure("update", caption, alt, panels, height=1.7)


def best_estimate(facts: Facts) -> Text | None:
    if "loss" not in facts.keys.model_fields_set:
        return None
    loss, estimate = facts.keys.loss, Value(facts["estimate"], "percent", facts["posterior.sd"])
    if not isinstance(loss, str):
        return Text(
            "When too low an estimate costs {under} a unit and too high a one {over}, the best is "
            "{estimate}.",
            under=as_typed(loss.under),
            over=as_typed(loss.over),
            estimate=estimate,
        )
    if estimate.raw is None:
        return Text("Zero-one loss asks for the mode, so it gives no estimate; page one quotes the mean.")
    return Text("Under the stated loss the best estimate is {estimate}.", estimate=estimate)


def _summary_table(facts: Facts) -> Table:
    has_data = bool(facts.arm.data.trials)
    headings = {
        "mean": say("Mean"),
        "sd": say("SD"),
        "median": say("Median"),
        "mode": say("Mode"),
        "eti": figures.interval_label(facts),
        "hdi": say("Shortest {level} region", level=facts.level),
    }
    beliefs = {"prior": say("Prior"), **({"posterior": say("Posterior")} if has_data else {})}
    rows = [
        [label, *(cell(facts.rate(belief, name)) for name in headings)] for belief, label in beliefs.items()
    ]
    is_flat = any(each is None for row in rows for each in row)
    if has_data and not facts.arm.data.proxy:
        sd = scaled_likelihood(facts.arm.data).sd()
        mode, interval = (Value(facts[name], "percent", sd) for name in ("mle", "confidence_interval"))
        rows.append([say("Data alone"), None, None, None, mode, interval, None])
    caption = sentences(
        Text("{rate}.", rate=capitalised(facts.words.own_rate)),
        Text("The data alone give the observed share and its Clopper–Pearson interval.")
        if len(rows) > 2
        else None,
        Text("A density with no single peak has no mode.") if is_flat else None,
    )
    columns = [Column(say("Belief"), "text"), *(Column(heading, "percent") for heading in headings.values())]
    return Table("summary", caption, columns, rows)


def _belief_figure(facts: Facts) -> Figure:
    draw, note = figures.with_interval(facts, Line("", facts.arm.posterior))
    caption = Text(
        "How likely each value of the {rate} is, given the data."
        if facts.arm.data.trials
        else "How likely each value of the {rate} is, before any data.",
        rate=facts.words.own_rate,
    )
    alt = Text("A curve, shaded from {interval}.", interval=facts.rate("posterior", "eti"))
    leading = not (facts.study.design or facts.is_about_groups)
    return Figure("belief", sentences(caption, note), alt, draw, height=1.8, leading=leading)


def path(facts: Facts) -> Iterator[Block]:
    yield Text(
        "@fig-path follows the estimate through the sequence. The order does not change where it ends."
    )
    before, after = (facts.rate(belief, "mean") for belief in ("prior", "posterior"))
    yield Figure(
        "path",
        Text("The estimate as the {trials} come in.", trials=facts.words.trial.many),
        Text("The mean moves from {prior} to {mean}.", prior=before, mean=after),
        partial(figures.path, facts),
        height=1.8,
    )
