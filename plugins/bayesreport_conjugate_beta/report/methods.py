"""What the appendix says of the model, with its formulas."""

from collections.abc import Collection, Iterator

from bayesreport import Formula, Methods, Text, Topic, sentences
from bayesreport_conjugate_beta.design.report import section
from bayesreport_conjugate_beta.league import DRAWS
from bayesreport_conjugate_beta.report.facts import Facts
from bayesreport_conjugate_beta.report.prediction import shows_expectation
from bayesreport_conjugate_beta.report.priors import origin

_LIKELIHOOD = r"s \mid \theta \sim \mathrm{Binomial}(n, \theta), \qquad "
_FORMULAS = {
    "model": _LIKELIHOOD + r"\theta \sim \mathrm{Beta}(\alpha, \beta)",
    "update": r"\theta \mid s \sim \mathrm{Beta}(\alpha + s, \; \beta + n - s)",
    "mixture": r"\theta \sim \sum_k w_k \, \mathrm{Beta}(\alpha_k, \beta_k), \qquad "
    r"w_k \mid s \propto w_k \frac{B(\alpha_k + s, \; \beta_k + n - s)}{B(\alpha_k, \beta_k)}",
    "average": r"\mathrm{E}[\theta \mid s] = w \, \frac{\alpha}{\alpha + \beta} + (1 - w) \, "
    r"\frac{s}{n}, \qquad "
    r"w = \frac{\alpha + \beta}{\alpha + \beta + n}",
    "predictive": r"P(y \mid s) = \int_0^1 \binom{m}{y} \, \theta^y (1 - \theta)^{m - y} \, p(\theta "
    r"\mid s) \, d\theta",
    "difference": r"P(\theta - \theta_c \le d) = \int_0^1 P(\theta \le \theta_c + d) \, p(\theta_c) \, "
    r"d\theta_c",
    "pairs": r"\theta - \theta_c = D \, (2B - 1), \qquad D \sim \mathrm{Beta}(a + b, d), \qquad "
    r"B \sim \mathrm{Beta}(a, b)",
    "strata": r"\theta - \theta_c = \sum_k w_k \, (\theta_k - \theta_{c,k}), \qquad "
    r"\theta_k \sim \mathrm{Beta}(w_k \alpha, \; w_k \beta)",
    "best": r"P(\theta_j = \max_k \theta_k) = \int_0^1 p_j(\theta) \prod_{k \ne j} F_k(\theta) \, d\theta",
    "proxy": r"\theta = \sum_{k=1}^K \pi_k \phi_k, \qquad \pi \sim \mathrm{Dirichlet}((\alpha + "
    r"\beta)/K), \qquad "
    r"\phi_k \sim \mathrm{Beta}(\alpha/K, \; \beta/K)",
}


def _parts(facts: Facts) -> Iterator[tuple[str, Text | None]]:
    """The name of each formula that applies, with the sentence that explains it."""
    study, league = facts.study, facts.study.league
    yield (
        "model",
        Text("The data are *s* successes in *n* independent trials with one rate θ (@eq-model)."),
    )
    yield "update", None
    if not all(arm.prior.is_one_beta for arm in study.arms):
        yield (
            "mixture",
            Text("The data move a mixture's weight to the parts that predicted them (@eq-mixture)."),
        )
    elif study.is_plain and not study.control and facts.arm.data.trials:
        yield "average", None
    if any(arm.data.proxy for arm in study.arms):
        yield "proxy", Text("Each of *K* cheap labels has a share π of the rows and a rate φ (@eq-proxy).")
    if study.pairs is not None or (league and league.is_paired):
        yield (
            "pairs",
            Text(
                "The joint outcomes of an item are Dirichlet, with *a* and *b* for the two that differ "
                "and *d* "
                "for the rest (@eq-pairs)."
            ),
        )
    elif study.strata:
        yield (
            "strata",
            Text("Each stratum has its share *w* of all the trials and of the prior (@eq-strata)."),
        )
    elif study.control or (league and league.keys.baseline):
        yield "difference", Text("The rates that are compared are independent (@eq-difference).")
    if league and league.keys.best and not league.is_paired:
        yield "best", Text("Each group has a rate of its own, under the same prior (@eq-best).")
    if facts.keys.predict:
        yield (
            "predictive",
            Text("A prediction of *y* successes in *m* trials averages over θ (@eq-predictive)."),
        )


def _error(facts: Facts) -> Text:
    study = facts.study
    if study.league and study.league.is_drawn:
        return Text(
            "The chance of being best comes from {draws:count} draws, and is within 0.005.", draws=DRAWS
        )
    if study.is_plain:
        return Text("Nothing is drawn at random. Numerical error is below one part in a million.")
    return Text("Nothing is drawn at random. Probabilities are within 0.001.")


def methods(facts: Facts, checked: Collection[str]) -> Methods:
    study, keys, words = facts.study, facts.keys, facts.words
    has_data, parts = any(arm.data.trials for arm in study.arms), dict(_parts(facts))
    covered: dict[Topic, object] = {
        "posterior": has_data,
        "prior_check": "conflict" in checked or shows_expectation(facts),
        "model_check": "homogeneity" in checked or "reversal" in checked,
        "decision": facts.claims or keys.design or "loss" in keys.model_fields_set,
    }
    names = (words.name, words.control) if study.control else (None,)
    return Methods(
        model=sentences(*parts.values()),
        prior=sentences(
            *(origin(facts, *each) for each in zip(study.arms, ("", "control."), names, strict=False))
        ),
        method=sentences(
            Text("Conjugate updating in closed form; intervals by root finding."),
            Text("Comparisons are by numerical integration.") if study.control or study.league else None,
            section.method(study.design) if study.design else None,
        ),
        error=_error(facts),
        seed=0 if study.league and study.league.is_drawn else None,
        covers=[topic for topic, applies in covered.items() if applies],
        formulas=[Formula(_FORMULAS[name], name) for name in parts],
    )
