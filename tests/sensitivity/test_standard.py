"""Page one, chains and power scaling, on a plugin of the tests' own: a normal mean with a normal prior."""

import math

import pytest

import bayesreport

MEAN = """\
import bayesreport as br

class Prior(br.Params):
    mean: br.Number
    weight: br.Positive

class Keys(br.Params):
    prior: Prior
    seen: br.Number
    rows: br.Positive = 1
    history: br.Number = 0
    note: br.Number = 0

def values(keys, prior_power=1, likelihood_power=1):
    old, new = keys.prior.weight * prior_power, keys.rows * likelihood_power
    mean = (old * keys.prior.mean + new * keys.seen) / (old + new) + keys.history
    as_prior = {"mean": mean, "weight": old + new}
    return {"mean": mean, "sd": (old + new) ** -0.5, "sure": 0.9999, "as_prior": as_prior}

def standard_checks(keys, context):
    sentence = lambda moves: br.Text("Ignoring it would change this." if moves else "Ignoring it would not.")
    scenarios = {
        "Ignored": br.Scenario({"prior.weight": 1e-9}, "No prior", sentence),
        "Noted": {"note": 1},
        "Local": br.Scenario({"seen": keys.seen + 1}, "Higher", downstream=False),
    }
    search = br.Search(
        "seen", "mean seen", lambda x: {"seen": x}, -50, 50, stated=keys.seen, subject="data",
        sentence=lambda x, up, holds: br.Text("Seen {x}, {up}, {holds}.", x=round(x, 3), up=up, holds=holds),
    )
    legacy = br.Search(
        "centre", "the prior mean", lambda x: {"prior.mean": x}, -50, 50, stated=keys.prior.mean,
        condition=lambda x, upward: br.Text("the centre were {x}", x=round(x, 3)),
    )
    return br.Checks(["mean"], scenarios, [search, legacy])

@br.hookimpl
def bayesreport_analysis():
    return br.Analysis(
        "mean", Keys, lambda keys, context: br.Result(values(keys)),
        quantities={"mean": br.Quantity("mean", sd="sd"), "sure": br.Quantity("chance", "chance")},
        standard_checks=standard_checks,
        power_scaling=lambda keys, context, *powers: br.Result(values(keys, *powers)),
    )
"""


def mean(prior_mean, weight, seen, rows, **keys):
    return {
        "plugin": "mean",
        "prior": {"mean": prior_mean, "weight": weight},
        "seen": seen,
        "rows": rows,
        **keys,
    }


@pytest.fixture
def study(desk):
    desk.write("mine/mean.py", MEAN)
    desk.write(
        "mine/bare.py", MEAN.replace('"mean", Keys', '"bare", Keys').replace("standard_checks=s", "# ")
    )

    def run(target, sources=(), **keys):
        analyses = [
            *sources,
            {"id": "t", **target},
            {"id": "s", "plugin": "sensitivity", "target": "t", **keys},
        ]
        return bayesreport.run({"title": "T", "analyses": analyses}, plugins_dir="mine").analyses["s"]

    return run


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        (mean(0, 1, 4, 3, claim="mean > 0"), ["Seen 0, no, yes.", "Ignoring it would not."]),
        (mean(0, 1, 4, 3, claim="mean > 6"), ["Seen 8, yes, no.", "Ignoring it would not."]),
        (mean(9, 1, -1, 3, claim="mean > 0"), ["Seen −3, no, yes.", "Ignoring it would change this."]),
        (mean(1, 3, 1, 1, claim="mean > 0.25"), ["The verdict would change if the centre were 0."]),
    ],
)
def test_page_one_gives_the_nearest_change_and_one_of_another_kind(study, target, expected):
    assert study(target).findings == expected


def test_nothing_overturns(study):
    assert (
        study(mean(0, 1, 0, 1, claim="mean < 99")).findings[0]
        == "The verdict is the same at every setting tried for the mean seen."
    )


def test_a_plugin_with_no_abilities_gets_a_sentence_with_no_path(study):
    found = study(mean(4, 1, 0, 1, claim="mean > 1") | {"plugin": "bare"})
    assert found.findings == ["The verdict would change if the prior mean were below 2.00."]


@pytest.mark.parametrize("source", ["pilot", "pilot.2", "history"])
def test_standard_checks_run_through_a_chain(study, source):
    pilot = {"id": source, **mean(0, 1, 2, 8)}
    main = {"plugin": "mean", "prior": "{{ " + source + ".as_prior }}", "seen": 4, "claim": "mean > 1.2"}
    found = study(main, [pilot])
    assert found["base.mean"] == pytest.approx(2)
    assert found[f"scenarios.{source}: Ignored.tracked.mean"] == pytest.approx(20 / 9)
    assert not {f"{source}: Noted", f"{source}: Local"} & found["scenarios"].keys()
    assert found[f"searches.{source}.seen.at"] == pytest.approx([1])
    assert f"No prior (in “{source}”)" in [row[0] for row in found.tables["scenarios"].rows]
    tipping = {"vary": f"{source}.prior.mean", "from": 0, "to": -20}
    chosen = study(main, [pilot], tipping=tipping, grid={f"{source}.seen": [0, 2]})
    assert chosen["tipping.at"] == pytest.approx([-8])
    assert chosen["grid.range.mean"] == pytest.approx([0.4, 2])


def test_a_change_upstream_is_named(study):
    pilot = {"id": "pilot", **mean(0, 1, 2, 8)}
    main = {"plugin": "mean", "prior": {"mean": 0, "weight": 1}, "seen": 0, "history": "{{ pilot.mean }}"}
    found = study(main | {"claim": "mean > 0"}, [pilot])
    assert found.findings[0] == "Seen 0, no, yes. That concerns the analysis “pilot”."


@pytest.mark.parametrize(
    ("target", "share", "words"),
    [
        (mean(0, 99, 0, 1), 0.99, "rests more on the prior"),
        (mean(0, 1, 0, 2), 1 / 3, "rests partly on the prior"),
        (mean(0, 1, 0.1, 99), 0.01, "rests mainly on the data"),
        (mean(0, 10, 5, 10), 0.5, "different directions"),
    ],
)
@pytest.mark.parametrize("track", ["mean", "sure"])
def test_power_scaling_judges_the_spread_too(study, target, share, words, track):
    found = study(target, track=track, power_scaling=True)
    assert math.isclose(found["power_scaling.prior_share.mean"], share, rel_tol=1e-6)
    assert words in found.findings[0]


@pytest.mark.parametrize(
    ("keys", "covered"),
    [
        ({}, True),
        ({"grid": {"seen": [1, 2]}}, False),
        ({"grid": {"prior.weight": [1, 2]}}, True),
        ({"scenarios": {"A": {"seen": 3}}}, False),
        ({"scenarios": {"A": {"prior": {"mean": 3, "weight": 1}}}}, True),
        ({"tipping": {"vary": "seen", "from": 0, "to": 9}}, False),
        ({"contamination": 0.1}, False),
    ],
)
def test_sensitivity_to_the_prior_is_claimed_only_if_the_prior_varied(study, keys, covered):
    methods = study(mean(0, 1, 4, 3, claim="mean > 0"), **keys).blocks[-1]
    assert ("sensitivity" in methods.covers) == covered


def test_a_scenario_is_described_in_words_and_decimals(study):
    found = study(mean(0, 1, 4, 3), scenarios={"A": {"prior": {"mean": "1/2", "weight": 2}}})
    assert found.tables["scenarios"].rows[1][1] == "Prior mean: 0.5; prior weight: 2"
