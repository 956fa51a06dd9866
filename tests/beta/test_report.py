"""Sentences and figures at the edges."""

import re

import numpy as np
import pytest
from matplotlib.figure import Figure as Canvas

from bayesreport import Figure, Table, Text

MIXED = {"prior": {"alpha": 300, "beta": 700}, "robust": 0.1}
EDGES = {
    "no data": {"prior": "jeffreys", "test": {"value": 0, "alternative": "less"}, "predict": {"trials": 1}},
    "one trial": {"data": {"sequence": "T", "success": "T"}, "test": {"value": 1, "alternative": "greater"}},
    "a billion": {
        **MIXED,
        "data": {"successes": 3, "trials": 10**9},
        "rope": [0, 1e-9],
        "predict": {"trials": 5000},
    },
    "tiny prior": {"prior": {"alpha": 1e-10, "beta": 1e-10}, "data": {"successes": 0, "trials": 20}},
    "conflict": {"prior": {"alpha": 9999, "beta": 1}, "data": {"successes": 5, "trials": 20}},
    "far arms": {
        "data": {"successes": 10**6, "trials": 10**6},
        "control": {**MIXED, "data": {"successes": 0, "trials": 9}},
    },
    "no boundary": {"design": {"below": 0.01, "probability": 0.99, "trials": 1}},
    "large size": {
        **MIXED,
        "design": {"above": 0.3, "probability": 0.9, "power": {"rate": 0.302, "at_least": 0.8}},
    },
}


def drawn(figure):
    for draw in figure.draw if isinstance(figure.draw, list) else [figure.draw]:
        axes = Canvas().add_subplot()
        draw(axes)
        yield axes


@pytest.mark.parametrize("keys", EDGES.values(), ids=EDGES)
def test_every_edge_reads_and_draws(rate, keys):
    blocks = rate(**keys).blocks
    prose = " ".join(str(block) for block in blocks if isinstance(block, Text))
    assert not re.search(r"undefined|\bnan\b|[{}]|(?<![\d.,])1 (trials|successes)", prose)
    for block in blocks:
        if isinstance(block, Table):
            assert f"@tbl-{block.name}" in prose
        if isinstance(block, Figure):
            assert f"@fig-{block.name}" in prose
            for axes in drawn(block):
                assert np.isfinite([*axes.get_xlim(), *axes.get_ylim()]).all()
                assert all(
                    np.isfinite(line.get_xydata()).all() and len(line.get_xdata()) < 1000
                    for line in axes.lines
                )


def test_a_narrow_posterior_fills_its_plot(rate):
    result = rate(data={"successes": 133, "trials": 10**9}, test={"value": 0.5})
    low, high = result["posterior.eti"]
    for figure in (block for block in result.blocks if isinstance(block, Figure)):
        ((left, right),) = (axes.get_xlim() for axes in drawn(figure))
        assert left < low < high < right < left + 3 * (high - low)


def test_page_one_for_the_coin(rate):
    words = {"trial": "toss", "success": "tail"}
    result = rate(data={"sequence": "TTHTTHTTHTTT", "success": "T"}, test={"value": "1/2"}, words=words)
    assert " ".join(result.findings) == (
        "The rate of tails is about 71%. The data show 9 tails out of 12 tosses (75%). "
        "Counted as failures: “H”. "
        "The chance that the rate of tails is above 50% is 95.4%. "
        "The rate of tails is probably between 46% and 91%. This assumes a random sample."
    )


@pytest.mark.parametrize(
    ("keys", "headline"),
    [
        ({"claim": "test.prob_above > 0.99"}, "It is not shown that the success rate for A is above 50%."),
        ({"claim": "test.prob_below < 0.05"}, "The success rate for A is above 50%."),
        ({"claim": "test.prob_above > 0.2"}, "The claim holds."),
        ({"claim": "posterior.eti.1 < 0.95"}, "The success rate for A is below 95%."),
        ({"claim": "difference.prob_negative < 0.1"}, "The success rate is higher for A than for B."),
        (
            {"claim": "difference.prob_above_margin > 0.9", "margin": "-10%"},
            "The success rate for A is at most 10 percentage points below that for B.",
        ),
        (
            {"claim": "difference.prob_above_margin > 0.9", "margin": "50%"},
            "It is not shown that the success rate for A is more than 50 percentage points above that for B.",
        ),
    ],
)
def test_the_headline_says_what_the_claim_says(rate, keys, headline):
    control = {"name": "B", "prior": "uniform", "data": {"successes": 3, "trials": 12}}
    result = rate(name="A", data={"successes": 9, "trials": 12}, control=control, test={"value": 0.5}, **keys)
    assert result.findings[0] == headline
