import hashlib
from pathlib import Path

import pytest

import bayesreport
from bayesreport.building.verification import compare

PLANNED = {"prior": "20%", "claim": "x > 50"}
OTHER = {"id": "h", "plugin": "gauge", "x": 3}


@pytest.fixture
def follow(gauge):
    def follow(*others, planned=(), plan="json", overrides=None, **keys):
        bayesreport.build(gauge(*planned, **PLANNED), "plans", formats=plan, plugins_dir="mine")
        spec = gauge(*others, report={"plan": f"plans/report.{plan}"}, **PLANNED | keys)
        return bayesreport.build(spec, formats="json", plugins_dir="mine", overrides=overrides)

    return follow


@pytest.mark.parametrize("plan", ["json", "html", pytest.param("pdf", marks=pytest.mark.slow)])
def test_data_prose_and_spelling_may_change(follow, plan):
    results = follow(plan=plan, data=5, text="New words.", prior="1/5", y=1, claim="x>5e1")
    assert results.analyses["g"].verdict == "holds"
    (notice,) = map(str, results.notices)
    assert hashlib.sha256(Path(f"plans/report.{plan}").read_bytes()).hexdigest() in notice
    assert all(words in notice for words in ("as planned", "outside registry"))
    assert not compare(Path("reports/report.json"), Path(), [Path("mine")]).differences


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"prior": 0.3}, "The key prior was 0.2, and is now 0.3."),
        ({"claim": "x > 40"}, "The claim was x > 50, and is now x > 40."),
        ({"overrides": {"g.claim": "x > 40"}}, "is now x > 40"),
        ({"planned": [OTHER]}, "The planned analysis “h” is gone."),
    ],
)
def test_a_departure_withholds_the_verdict_until_it_is_accepted(follow, change, expected):
    results = follow(**change)
    assert results.analyses["g"].verdict == "undecided"
    assert expected in " ".join(results.analyses["g"].findings)
    assert "departs from its plan" in str(results.notices[0])
    accepted = follow(**change, accept={"plan": "Amended before unblinding."}).analyses["g"]
    assert accepted.verdict == "holds"
    assert all(words in " ".join(accepted.findings) for words in (expected, "Amended"))


def test_an_added_analysis_is_marked(follow):
    analyses = follow({**OTHER, "claim": "x > 0"}).analyses
    assert [each.verdict for each in analyses.values()] == ["holds", "holds"]
    assert "This analysis is unplanned." in analyses["h"].findings


def test_a_borrowed_prior_must_not_change_with_its_data(desk):
    def spec(successes, **keys):
        rate = {"plugin": "conjugate-beta", "prior": "uniform"}
        pilot = {"id": "pilot", **rate, "data": {"successes": successes, "trials": 20}}
        main = {"id": "main", **rate, "prior": "{{ pilot.as_prior }}", "data": {"successes": 9, "trials": 20}}
        return {"title": "T", **keys, "analyses": [pilot, {**main, "claim": "posterior.mean > 0.1"}]}

    bayesreport.build(spec(7), formats="json")
    verdicts = [bayesreport.run(spec(n, plan="reports/report.json")).analyses["main"].verdict for n in (7, 8)]
    assert verdicts == ["holds", "undecided"]


def test_overrides_are_on_page_one_with_no_plan(gauge):
    def notices(overrides):
        return " ".join(map(str, bayesreport.run(gauge(), plugins_dir="mine", overrides=overrides).notices))

    assert 'g.claim="x > 1"' in notices({"g.claim": "x > 1"})
    assert notices({"title": "Other", "paper": "letter"}) == ""


@pytest.mark.parametrize(("name", "expected"), [("absent.json", "no file"), ("s.yaml", "carries a report")])
def test_a_plan_that_is_no_report_is_refused_at_its_line(desk, name, expected):
    assert expected in (message := desk.refusal(f"plan: {name}\n{desk.coin}"))
    assert message.startswith("s.yaml:1:1: plan:")


def test_what_was_seen_of_a_piece_of_evidence_may_change_and_its_model_may_not(desk):
    def spec(successes, rate, **keys):
        seen = {"binomial": {"successes": successes, "trials": 20, "rate": {"a": 0.1, "b": rate}}}
        test = {"id": "t", "plugin": "discrete-hypothesis", "prior": "uniform", "evidence": [seen]}
        return {"title": "T", **keys, "analyses": [{**test, "claim": "posterior.a > 0.9"}]}

    bayesreport.build(spec(0, 0.5), formats="json")
    later = [spec(2, rate, plan="reports/report.json") for rate in (0.5, 0.6)]
    assert [bayesreport.run(each).analyses["t"].verdict for each in later] == ["holds", "undecided"]
