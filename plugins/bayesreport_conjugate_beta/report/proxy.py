"""How the cheap labels relate to the costly ones."""

from collections.abc import Iterator

from bayesreport import Block, Column, Table, Text, Value, say, sentences
from bayesreport.kit.wording import capitalised
from bayesreport_conjugate_beta.report.arms import count_columns
from bayesreport_conjugate_beta.report.facts import Facts


def cheap_labels(facts: Facts) -> Iterator[Block]:
    words, rows, texts = facts.words, [], []
    for arm, prefix, name in zip(
        facts.study.arms, ("", "control."), (words.name, words.control), strict=False
    ):
        if not ((proxy := arm.data.proxy) and (assisted := arm.assisted)):
            continue
        texts.append(
            Text(
                "The cheap labels bring the standard deviation of the {rate} from {alone:percent} to "
                "{sd:percent}.",
                rate=words.rate_for(name) if facts.study.control else words.own_rate,
                alone=facts[f"{prefix}proxy.sd_alone"],
                sd=facts[f"{prefix}posterior.sd"],
            )
        )
        tried, labels = proxy.successes + proxy.failures, [*proxy.names, say("None")]
        for code, checked in enumerate(tried.tolist()):
            belief = assisted.given_label.entry(code)
            rates = [
                Value(each, "percent", belief.sd()) for each in (belief.mean(), belief.eti(facts.keys.level))
            ]
            counts = [checked + proxy.unlabelled[code], proxy.successes[code], checked]
            rows.append([capitalised(name), labels[code], *counts, *(rates if checked else [None, None])])
    if not rows:
        return
    yield sentences(*texts, Text("@tbl-proxy shows what the costly labels say of each cheap one."))
    label, won, _, *rates_columns = count_columns(facts, say("Cheap label"))
    columns = [Column(say("Arm"), "text"), label, Column(say("Rows"), "count"), won]
    columns += [Column(say("Costly labels"), "count"), *rates_columns]
    first = 0 if facts.study.control else 1
    caption = Text("The {rate} among the rows with each cheap label.", rate=words.rate)
    yield Table("proxy", caption, columns[first:], [row[first:] for row in rows])
