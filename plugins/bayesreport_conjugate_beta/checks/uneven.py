"""Rows that do not share one rate: a picture of them, and the lines that would pool them properly."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePath

import numpy as np

from bayesreport import Block, InputError, TableSource, Text, Verbatim, say
from bayesreport_conjugate_beta.arm import Arm
from bayesreport_conjugate_beta.checks.spreads import Spread
from bayesreport_conjugate_beta.maths.mixture import Mixture
from bayesreport_conjugate_beta.report import figures
from bayesreport_conjugate_beta.report.facts import Facts

_NAMED = 2000
"""More rows than this go by their numbers."""


def figure_name(facts: Facts, spread: Spread) -> str | None:
    if spread.kind == "rows":
        return "rows"
    if facts.study.strata:
        return "strata"
    if spread.kind == "order":
        return "path" if spread.arm == 0 and "path" in facts.values else None
    return "groups" if spread.kind == "groups" else None


def _naming_column(arm: Arm) -> tuple[str, list[str]] | None:
    """A column that the spec does not use, with a name of its own for each row."""
    keys, rows = arm.keys.data, arm.data.rows
    if not (isinstance(keys, TableSource) and rows and (table := rows.table)):
        return None
    for column in [name for name in table.label_columns(_NAMED) if name not in keys.named_columns()][:5]:
        with suppress(InputError):
            if len(names := table.labels(column, ()).names) == len(table):
                return column, names
    return None


def blocks(facts: Facts, spread: Spread) -> Iterator[Block]:
    if spread.kind not in ("groups", "rows"):
        return
    arm = facts.study.arms[spread.arm or 0]
    naming = _naming_column(arm) if spread.kind == "rows" else None
    if spread.kind == "rows":
        used = np.flatnonzero(spread.trials)
        names = [
            naming[1][row] if naming else say("Row {number:count}", number=row + 1) for row in used.tolist()
        ]
        beliefs = Mixture.beta(0.5, 0.5).updated(
            spread.successes[used], (spread.trials - spread.successes)[used]
        )
        yield Text("@fig-rows shows how far the rows differ.")
        yield figures.forest(
            facts,
            "rows",
            Text("Each row on its own, with its {level} interval.", level=facts.level),
            names,
            np.array([beliefs.mean(), *beliefs.eti(facts.keys.level)]),
        )
    yield Text(
        "To estimate each part, their average and the next one, use these lines in place of this analysis:"
    )
    yield Verbatim(
        "```\n{lines}\n```",
        lines="\n".join(_pooling_lines(facts, arm, spread.kind == "rows", naming and naming[0])),
    )


def _pooling_lines(facts: Facts, arm: Arm, by_row: bool, column: str | None) -> Iterator[str]:
    yield "plugin: hierarchical-pooling"
    yield "prior: weak"
    yield "data:"
    assert arm.keys.data
    data = arm.keys.data.model_dump(exclude_defaults=True, exclude={"pair"})
    if "groups" in data:
        yield "  groups: …"
    else:
        file = PurePath(data["file"])
        data["file"] = file.name if file.is_absolute() else data["file"]
        if by_row:
            data.pop("by", None)
        if column:
            data["by"] = column
        for key, value in data.items():
            is_plain = isinstance(value, str) and re.fullmatch(r"\w[\w./-]*", value)
            yield f"  {key}: {value if is_plain else json.dumps(value, ensure_ascii=False)}"
    if (test := facts.keys.test) and arm is facts.arm:
        yield f"test: {{value: {test.value!r}}}"
        for claim in [claim for claim in facts.claims if claim.path.startswith("test.prob_")][:1]:
            yield f"claim: average.{str(claim).removeprefix('test.')}"
