"""The blocks of the report, in the order in which they are read."""

from collections.abc import Iterator, Sequence

from bayesreport import Block, Claim, Formula, Methods, Text, Topic, sentences
from bayesreport_discrete_hypothesis.evidence import BetaRate
from bayesreport_discrete_hypothesis.report import decision, findings, model, result
from bayesreport_discrete_hypothesis.study import Study

_BAYES = Formula(r"P(H_i \mid x) = \frac{P(H_i)\, p(x \mid H_i)}{\sum_j P(H_j)\, p(x \mid H_j)}", "bayes")


def blocks(study: Study, claims: Sequence[Claim]) -> Iterator[Block]:
    keys = study.keys
    yield from findings.blocks(study, claims)
    if keys.evidence:
        yield from model.blocks(study)
    yield from result.blocks(study)
    if keys.loss:
        yield from decision.choice(study)
    if keys.next:
        yield from decision.next_observation(study)
    rates = (rate for step in keys.evidence if step.binomial for rate in step.binomial.rate.values())
    topics: dict[Topic, object] = {
        "posterior": study.is_informed,
        "decision": keys.loss,
        "model_check": study.fit(study.belief.ranking[0]),
    }
    yield Methods(
        model=Text("One hypothesis *H* is true, and given it the steps of the evidence *x* are independent."),
        prior=Text("A probability for each hypothesis (@tbl-posterior)."),
        method=sentences(
            Text("Bayes’ rule, in logarithms."),
            Text("Each Beta rate is integrated out, anew at each step.")
            if BetaRate in map(type, rates)
            else None,
        ),
        error=Text("Rounding only; nothing is drawn at random."),
        covers=[topic for topic, treated in topics.items() if treated],
        formulas=[_BAYES],
    )
