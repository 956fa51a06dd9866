"""What a design's report prints and draws."""

import numpy as np
import pytest
from matplotlib.figure import Figure as Canvas
from pytest import approx

from bayesreport import Figure, Table, Text

CONTROL = {"prior": "uniform", "history": {"successes": 20, "trials": 80}, "robust": 0.3}
TWO = {"trials": 30, "control_trials": 24, "probability": 0.95}
LOOKS = {"looks": [10, 20], "futility": 0.1, "early_success": 0.99}
WORDS = {"trial": "patient", "success": "response", "rate": "response rate"}
SOME = {"successes": 4, "trials": 10}

KINDS = {
    "found": {"design": {"above": 0.2, "probability": 0.95, "power": {"rate": 0.4, "at_least": 0.8}}},
    "hopeless": {"design": {"below": 0.01, "probability": 0.99, "trials": 1}},
    "huge": {"design": {"above": 0.3, "probability": 0.9, "trials": 10**12}},
    "acceptance": {"design": {"below": 0.05, "probability": 0.9, "acceptance": {"allowed": 1, "good": 0}}},
    "looks": {"data": SOME, "design": {"below": 0.5, "probability": 0.95, "trials": 30, **LOOKS}},
    "two arms": {"control": CONTROL, "design": {**TWO, "above": -0.1, "control_range": [0.1, 0.4]}},
    "two arms with looks": {
        "data": SOME,
        "control": {**CONTROL, "data": {"successes": 2, "trials": 8}},
        "design": {**TWO, "below": 0.1, **LOOKS},
    },
}


def named(result, kind, name):
    return next(block for block in result.blocks if isinstance(block, kind) and block.name == name)


def drawn(draw):
    axes = Canvas().subplots()
    draw(axes)
    return axes


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_draws_and_speaks_in_the_user_s_words(rate, kind):
    result = rate(words=WORDS, **KINDS[kind])
    page, prose = " ".join(result.findings), " ".join(str(b) for b in result.blocks if isinstance(b, Text))
    assert "patient" in page and "trials" not in page and "θ" not in page
    for block in result.blocks:
        if isinstance(block, Table | Figure) and block.name in ("design", "boundaries", "classical"):
            assert f"@{'tbl' if isinstance(block, Table) else 'fig'}-{block.name}" in prose
            panels = getattr(block, "draw", [])
            assert all(drawn(draw).lines for draw in (panels if isinstance(panels, list) else [panels]))


def test_page_one_recommends_one_size_with_its_error_rates(rate):
    page = " ".join(rate(words=WORDS, **KINDS["found"]).findings)
    assert page.startswith("Plan for 24 patients.")
    assert "at least 8 responses" in page and "8.9%" in page and "80.8%" in page
    assert "33" not in page


@pytest.mark.parametrize(
    ("threshold", "goal"),
    [
        ({"above": 0}, "is higher for A than for B"),
        ({"below": 0}, "is lower for A than for B"),
        ({"above": 0.07}, "is over 7 points higher for A than for B"),
        ({"below": -0.07}, "is over 7 points lower for A than for B"),
        ({"above": -0.07}, "is at most 7 points lower for A than for B"),
        ({"below": 0.07}, "is at most 7 points higher for A than for B"),
    ],
)
def test_the_goal_of_two_arms_in_words(rate, threshold, goal):
    for data in (None, SOME):
        result = rate(name="A", data=data, control={"name": "B", "prior": "uniform"}, design=TWO | threshold)
        assert goal in " ".join(result.findings)


def test_page_one_does_not_hide_errors_outside_the_stated_range(rate):
    everywhere = rate(control=CONTROL, design={**TWO, "above": -0.1})["design.false_positive_rate"]
    assert f"Outside that range it reaches {everywhere:.1%}" in " ".join(rate(**KINDS["two arms"]).findings)


def test_the_table_of_two_arms_is_read_by_row_plus_column(rate):
    result = rate(**KINDS["two arms"])
    read = {
        row[0] + n: count
        for row in named(result, Table, "boundaries").rows
        for n, count in enumerate(row[1:])
    }
    assert [read.get(count) for count in range(25)] == result["design.critical_successes"]


def test_looks_with_the_same_boundary_share_a_row(rate):
    design = {"trials": 36, "above": 0.2, "probability": 0.86, "looks": {"from": 10}, "futility": 0.001}
    result = rate(prior={"alpha": 0.2, "beta": 0.8}, design={**design, "rates": [0.2]})
    rows = named(result, Table, "boundaries").rows
    assert [row[:2] for row in rows[:3]] == [["10 to 16", 0], ["17 to 20", 1], ["21 to 23", 2]]
    assert (rows[0][3], rows[-2][3]) == approx((0.8**10, result["design.early_stop_probability"][0]))


def test_the_plot_of_the_boundaries_has_the_path(rate):
    result = rate(**{**KINDS["looks"], "data": {"sequence": "RNNRR", "success": "R"}})
    lines = drawn(named(result, Figure, "boundaries").draw).lines
    assert any(np.array_equal(line.get_ydata(), [0, 1, 1, 1, 2, 3]) for line in lines)


@pytest.mark.parametrize(
    "keys", [{**KINDS["looks"], "test": {"value": 0.5}}, {**KINDS["two arms with looks"], "margin": 0.1}]
)
def test_page_one_gives_the_chance_of_the_goal_once(rate, keys):
    assert " ".join(rate(**keys).findings).count("The chance that") == 1
