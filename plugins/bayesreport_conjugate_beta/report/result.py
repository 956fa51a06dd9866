"""The posterior: how the data made it, and its summaries."""

from collections.abc import Iterator
from functools import partial

from bayesreport import Block, Column, Figure, Formula, Heading, Table, Text, Value, sentences
from bayesreport_conjugate_beta.report import figures
from bayesreport_conjugate_beta.report.curves import scaled_likelihood
from bayesreport_conjugate_beta.report.facts import Facts, belief_name, cell, outcome, stated

_UPDATE = r"\theta \mid s \sim \mathrm{Beta}(\alpha + s, \; \beta + n - s)"
_MIXTURE_UPDATE = (
    r"\theta \mid s \sim \sum_k w'_k \, \mathrm{Beta}(\alpha_k + s, \; \beta_k + n - s), \qquad "
    r"w'_k \propto w_k \frac{B(\alpha_k + s, \; \beta_k + n - s)}{B(\alpha_k, \beta_k)}"
)
_AVERAGE = (
    r"\mathrm{E}[\theta \mid s] = w \, \frac{\alpha}{\alpha + \beta} + (1 - w) \, \frac{s}{n}, \qquad "
    r"w = \frac{\alpha + \beta}{\alpha + \beta + n}"
)


def result(facts: Facts) -> Iterator[Block]:
    if facts.arm.data.trials:
        yield Heading("Result")
        yield from _update(facts)
    yield sentences(_summary_text(facts), _undefined(facts), _estimate(facts), _rope(facts))
    yield _summary_table(facts)
    yield _belief_figure(facts)


def _update(facts: Facts) -> Iterator[Block]:
    arm, likelihood = facts.arm, scaled_likelihood(facts.arm.data)
    shown = Text("@fig-update shows the prior, the likelihood and the posterior.")
    if arm.prior.is_one_beta:
        yield Text("The data add their successes to α and their failures to β:")
        yield Formula(_UPDATE, "update")
        yield Text(
            "The posterior is {name}. Its mean weighs the prior mean against the observed share:",
            name=belief_name(arm.posterior),
        )
        yield Formula(_AVERAGE, "average")
        weighted = Text(
            "Here *w* = {weight:rate}, so the mean of {mean} takes that share from the prior's {prior} "
            "and the rest from the observed {mle}.",
            weight=facts["prior_weight"],
            mean=facts.rate("posterior", "mean"),
            prior=facts.rate("prior", "mean"),
            mle=Value(arm.mle, "rate", likelihood.sd()),
        )
        yield sentences(weighted, shown)
    else:
        yield Text("The data update each component, and move weight to those that predicted them best:")
        yield Formula(_MIXTURE_UPDATE, "update")
        yield shown
    lines = [
        figures.Line("Prior", arm.prior, "0.45", ":"),
        figures.Line("Scaled likelihood", likelihood, "C1", "--"),
        figures.Line("Posterior", arm.posterior, "C0", "-"),
    ]
    panels, note = figures.overlaid(lines[1:], behind=lines[0])
    yield Figure(
        "update",
        sentences(
            Text("Prior, likelihood (scaled to an area of 1) and posterior."),
            Text("Under a uniform prior the last two coincide.") if arm.prior.is_uniform else None,
            note,
        ),
        Text(
            "Density curves over the rate: the mean moves from {prior} to {mean} after {outcome}.",
            prior=facts.rate("prior", "mean"),
            outcome=outcome(arm.data.successes, arm.data.trials),
            mean=facts.rate("posterior", "mean"),
        ),
        panels,
        height=2.0,
    )


def _summary_text(facts: Facts) -> Text:
    slots = {"level": facts.level, "eti": facts.rate("posterior", "eti")}
    if not facts.arm.data.trials:
        return Text(
            "With no data, the posterior is the prior. @tbl-summary summarises it, and @fig-belief shows its "
            "{level} equal-tailed interval, {eti}.",
            **slots,
        )
    return Text(
        "The {level} equal-tailed credible interval, {eti}, holds θ with that probability given the data "
        "(@fig-belief). @tbl-summary sets it beside the highest-density region, which is the shortest with "
        "that probability, and the Clopper–Pearson confidence interval, which uses no prior and covers θ in "
        "at least {level} of repeated studies.",
        **slots,
    )


def _undefined(facts: Facts) -> Text | None:
    if facts["posterior.hdi"] is None or facts["prior.hdi"] is None:
        return Text("A flat density has no mode and no highest-density region.")
    if facts["posterior.mode"] is None or facts["prior.mode"] is None:
        return Text("A density with equal peaks, or unbounded at both ends, has no single mode.")
    return None


def _estimate(facts: Facts) -> Text | None:
    loss, estimate = facts.keys.loss, Value(facts["estimate"], "rate", facts["posterior.sd"])
    if "loss" not in facts.keys.model_fields_set:
        return None
    if not isinstance(loss, str):
        return Text(
            "When a unit of underestimate costs {under} and a unit of overestimate {over}, the best estimate "
            "is the {share:rate} quantile, {estimate}.",
            under=stated(loss.under),
            over=stated(loss.over),
            share=loss.under / (loss.under + loss.over),
            estimate=estimate,
        )
    if estimate.raw is None:
        return Text("Zero-one loss asks for the mode, so it gives no estimate; page one quotes the mean.")
    templates = {
        "quadratic": "Under quadratic loss the best estimate is the mean, {estimate}.",
        "absolute": "Under absolute loss the best estimate is the median, {estimate}.",
        "zero-one": "Under zero-one loss the best estimate is the mode, {estimate}.",
    }
    return Text(templates[loss], estimate=estimate)


def _rope(facts: Facts) -> Text | None:
    if not facts.keys.rope:
        return None
    low, high = map(stated, facts.keys.rope)
    template = "The region of practical equivalence, {low} to {high}, has probability {p:probability}."
    return Text(template, low=low, high=high, p=facts["rope.probability"])


def _summary_table(facts: Facts) -> Table:
    has_data, sd = bool(facts.arm.data.trials), facts["posterior.sd"]
    beliefs = ["prior", "posterior"] if has_data else ["prior"]
    labels = {
        "mean": "Mean",
        "sd": "Standard deviation",
        "median": "Median",
        "mode": "Mode",
        "eti": f"{facts.level} equal-tailed interval",
        "hdi": f"{facts.level} highest-density region",
    }
    rows = [
        [label, *(cell(facts.rate(belief, name)) for belief in beliefs)] for name, label in labels.items()
    ]
    columns = [Column("Summary of θ", "text"), *(Column(belief.capitalize(), "rate") for belief in beliefs)]
    if not has_data:
        return Table("summary", "Summaries of the prior.", columns, rows)
    sd = scaled_likelihood(facts.arm.data).sd()
    alone = {"mode": Value(facts["mle"], "rate", sd), "eti": Value(facts["confidence_interval"], "rate", sd)}
    return Table(
        "summary",
        "Summaries of the rate. The data alone give the observed share and a confidence interval.",
        [*columns, Column("Data alone", "rate")],
        [[*row, alone.get(name)] for row, name in zip(rows, labels, strict=True)],
    )


def _belief_figure(facts: Facts) -> Figure:
    keys, design, has_data = facts.keys, facts.study.design, facts.arm.data.trials
    line = figures.Line("Posterior" if has_data else "Prior", facts.arm.posterior, "C0", "-")
    value = keys.test.value if keys.test else design.threshold if design else None
    draw, note = figures.with_interval(line, facts["posterior.eti"], facts.level, value, keys.rope)
    caption = "The posterior and its {level} interval." if has_data else "The prior and its {level} interval."
    return Figure(
        "belief",
        sentences(Text(caption, level=facts.level), note),
        Text("A density curve over the rate, shaded from {eti}.", eti=facts.rate("posterior", "eti")),
        draw,
        height=2.0,
    )


def path(facts: Facts) -> Iterator[Block]:
    yield Text(
        "@fig-path follows the posterior through the sequence. The order of the outcomes changes the path, "
        "but not where it ends."
    )
    test = facts.keys.test
    trials, means, intervals = (facts[f"path.{name}"] for name in ("trials", "mean", "eti"))
    yield Figure(
        "path",
        Text("The posterior mean and {level} interval as the trials come in.", level=facts.level),
        Text(
            "The mean moves from {prior} to {mean}, inside a band for its interval.",
            prior=facts.rate("prior", "mean"),
            mean=facts.rate("posterior", "mean"),
        ),
        partial(figures.path, trials, means, intervals, facts.level, test.value if test else None),
        height=2.0,
    )
