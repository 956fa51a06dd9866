import numpy as np
import pytest
from matplotlib.figure import Figure

from bayesreport.kit import plots
from bayesreport.kit.plots import Density, Estimates, Mark, Span

X = np.linspace(-50, 50, 2001)


def bell(label, centre=0, sd=1, behind=False):
    return Density(label, X, np.exp(-(((X - centre) / sd) ** 2) / 2) / sd, behind)


@pytest.fixture
def axes():
    return Figure().add_subplot()


def test_the_view_follows_the_curves_in_front():
    low, high = plots.density_view([bell("Prior", sd=10, behind=True), bell("Posterior", 5)])
    assert 0.5 < low < 2 and 8 < high < 9.5


def test_the_view_reaches_for_a_near_mark_but_not_a_far_one(axes):
    plots.densities(axes, [bell("Posterior")], "Shift", marks=[Mark(7, "Near"), Mark(-400, "Far")])
    low, high = axes.get_xlim()
    assert low > -5 and 7 < high < 8
    assert axes.get_legend_handles_labels()[1] == ["Posterior", "Near"]


def test_shading_covers_its_span_and_no_more(axes):
    plots.densities(axes, [bell("Posterior")], "Shift", shaded=Span(0.512, np.inf))
    x = axes.patches[0].get_path().vertices[:, 0]
    assert (x.min(), x.max()) == (0.512, 50)


def test_a_pole_does_not_flatten_the_curve(axes):
    x = np.append(1e-200, np.linspace(0.001, 1, 1000))
    plots.densities(axes, [Density("Posterior", x, 0.5 / np.sqrt(x))], "Rate", percent=True)
    assert 2 < axes.get_ylim()[1] < 10


def test_rows_run_down_in_the_order_given(axes):
    series = [Estimates("Pooled", [2, 1], [1, 0], [3, 2]), Estimates("Raw", [4, np.nan])]
    plots.intervals(axes, ["b", "a"], series, "Rate", marks=[Mark(9, "Limit")])
    assert [label.get_text() for label in axes.get_yticklabels()] == ["b", "a"]
    assert axes.yaxis_inverted() and axes.get_xlim()[1] > 9
    assert axes.get_legend_handles_labels()[1] == ["Pooled", "Raw", "Limit"]
    assert plots.intervals_note(2) is None


def test_a_crowd_of_rows_is_ranked_and_keeps_its_extremes(axes):
    points = np.random.default_rng(0).permutation(5000).astype(float)
    names = [f"g{point:.0f}" for point in points]
    plots.intervals(axes, names, [Estimates("Mean", points, points - 1, points + 1)], "Rate", keep=["g1234"])
    named = {label.get_text(): label.get_position()[1] for label in axes.get_yticklabels()}
    assert named == {"g4999": 0, "g1234": 4999 - 1234, "g0": 4999}
    x, y = axes.lines[-1].get_data()
    assert len(x) <= plots.ROWS_DRAWN + 1 and (x + y == 4999).all() and 1234 in x
    assert "5,000" in str(plots.intervals_note(5000))


def test_an_interval_with_no_end_runs_to_the_edge(axes):
    plots.intervals(axes, ["a", "b"], [Estimates("Ratio", [1, 2], [0, 1], [3, np.inf])], "Ratio", log=True)
    low, high = axes.get_xlim()
    assert axes.lines[0].get_xdata()[[0, 1, 3, 4]].tolist() == [low, 3, 1, high]
