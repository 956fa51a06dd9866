import pytest

import bayesreport
from bayesreport.base import paths


def run(desk, report=None, **keys):
    return bayesreport.run(desk.echo(report, **keys), plugins_dir="mine")


@pytest.mark.parametrize(
    ("claim", "holds"),
    [
        ("x > 1/4", True),
        ("x>0.3", False),
        ("x ≥ 30%", True),
        ("x != 0.3", False),
        ("names.0 == 010", True),
        ("names.0 == 10", False),
        ("names.1 == '> 5'", True),
        ("huge > 1e300", True),
        ("none < 1", False),
        ("none != 1", False),
        ("none == null", True),
        (["x > 0", "x > 1"], False),
        (None, None),
    ],
)
def test_claims(desk, claim, holds):
    assert run(desk, x=0.1 + 0.2, names=["010", "> 5"], claim=claim).analyses["e"].claim_holds is holds


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("x = 1", "PATH OP CONSTANT"),
        ("x > 0 and x < 1", "several claims as a list"),
        ("name.0 == a", "did you mean 'names.0'"),
        ("names > 1", "several values"),
        ("names.0 > 1", "only == and !="),
        ("x.__class__ == 1", "there is no value"),
    ],
)
def test_bad_claims(desk, claim, expected):
    with pytest.raises(bayesreport.InputError, match=expected):
        run(desk, names=["a"], claim=claim)


def test_a_verdict_shows_on_which_side_the_value_is(desk):
    (verdict,) = run(desk, x=0.95004, claim="x > 0.95").analyses["e"].verdicts
    assert "is 0.95004; the rule needs more than 0.95" in verdict.sentence


@pytest.mark.parametrize(
    ("x", "typed", "printed"),
    [
        (0.71428, "{{ e.x }}", "0.714"),
        (0.71428, "{{e.x:.0%}}", "71%"),
        (0.995, "{{ e.x:.0% }}", "99.5%"),
        (0.0002, "{{ e.x:.1% }}", "0.02%"),
        (12345.6, "{{ e.x:,d }}", "12,346"),
        (-2, "{{ e.x:.1f }}", "−2.0"),
        (0, "{{ e.none:.2f }} {{ e.huge:.2f }}", "undefined ∞"),
        (0, r"\frac{{a}}{b}", r"\frac{{a}}{b}"),
    ],
)
def test_live_values(desk, x, typed, printed):
    assert run(desk, {"title": typed}, x=x).title == printed


@pytest.mark.parametrize("typed", ["{{ 7*7 }}", "{{ e.y }}", "{{ e.x:>999999999 }}", "{{ row.a }}"])
def test_a_look_up_is_never_evaluated(desk, typed):
    with pytest.raises(bayesreport.InputError, match="summary"):
        run(desk, {"summary": typed})


def test_paths_take_names_with_dots_and_compute_only_their_way():
    calls = []
    tree = {"a": lambda: calls.append("a") or {"Solar": 1, "Solar.R": [2, 3]}, "b": lambda: calls.append("b")}
    assert [paths.look_up(tree, path) for path in ("a.Solar", "a.Solar.R.1")] == [1, 3]
    assert calls == ["a"]


def test_replacing_leaves_the_original():
    tree = {"a": {"x.y": 1, "z": [1, 2]}}
    assert paths.replaced(paths.replaced(tree, "a.x.y", 5), "a.z.1", 6) == {"a": {"x.y": 5, "z": [1, 6]}}
    assert tree == {"a": {"x.y": 1, "z": [1, 2]}}
