import json
from pathlib import Path

import pytest
from pypdf import PdfReader

import bayesreport

CLAIM = "x > 50"


@pytest.fixture
def judge(gauge):
    return lambda **keys: bayesreport.run(gauge(**keys), plugins_dir="mine").analyses["g"]


@pytest.mark.parametrize(
    ("x", "fault", "verdict"),
    [
        (77, None, "holds"),
        (33, None, "fails"),
        (77, {}, "undecided"),
        (33, {}, "undecided"),
        (77, {"bears_on": ["y"]}, "holds"),
        (77, {"bears_on": []}, "holds"),
        (77, {"bears_on": ["*"]}, "undecided"),
        (77, {"repairs": [60]}, "holds"),
        (77, {"repairs": [40]}, "undecided"),
        (77, {"repairs": [60, 40]}, "undecided"),
        (33, {"repairs": [40, 10]}, "fails"),
        (33, {"repairs": [60]}, "undecided"),
    ],
)
def test_a_verdict_stands_only_if_every_repair_agrees(judge, x, fault, verdict):
    analysis = judge(x=x, claim=CLAIM, faults={} if fault is None else {"drift": fault})
    assert (analysis.verdict, analysis.claim_holds) == (verdict, verdict == "holds")
    assert analysis.findings[0].startswith("Cannot be judged. There is drift.") == (verdict == "undecided")


def test_a_repair_that_lacks_the_claimed_value_settles_nothing(judge):
    assert judge(claim="y > 0", faults={"drift": {"bears_on": ["y"], "repairs": [1]}}).verdict == "undecided"


def test_a_claim_that_surely_fails_settles_several(judge):
    assert judge(claim=[CLAIM, "y > 5"], faults={"drift": {}}).verdict == "fails"
    analysis = judge(claim=[CLAIM, "y > 0"], faults={"drift": {}})
    assert [claim.verdict for claim in analysis.verdicts] == ["undecided", "holds"]


def test_page_one_is_in_the_order_of_reading(judge):
    assert judge(claim=CLAIM, answer={"holds": "Release the lot"}).findings == [
        "Release the lot.",
        "Nine were read.",
        "The reading is 77; the rule needs more than 50.",
        "Estimated at 77.",
        "A random sample.",
    ]
    assert judge().findings == ["About 77.", "Nine were read.", "Estimated at 77.", "A random sample."]


@pytest.mark.parametrize("claim", [CLAIM, None])
@pytest.mark.parametrize(
    ("faults", "printed"),
    [
        ({"drift": {}}, None),
        ({"drift": {"repairs": [41], "better": True}}, "41"),
        ({"drift": {"repairs": [61], "better": True}}, "61"),
        ({"drift": {"repairs": [41], "better": True}, "noise": {}}, None),
    ],
)
def test_page_one_gives_the_repaired_figure_or_none(judge, claim, faults, printed):
    said = " ".join(judge(claim=claim, faults=faults).findings)
    assert "77" not in said
    assert "There is drift." in said
    assert "Nine were read." in said
    assert printed in said if printed else "41" not in said


@pytest.mark.slow
def test_the_first_printed_page_has_no_discredited_figure(gauge):
    study = {"id": "s", "plugin": "sensitivity", "target": "g", "tipping": {"vary": "x", "from": 1, "to": 99}}
    report = {"summary": "It read {{ g.x }} and {{ g.y }}."}
    spec = gauge(study, report=report, claim=CLAIM, faults={"drift": {"repairs": [41]}})
    results = bayesreport.build(spec, formats="pdf", plugins_dir="mine")
    first, second, *_ = (page.extract_text() for page in PdfReader("reports/report.pdf").pages)
    assert all(text in first for text in ("Cannot be judged", "41", "[withheld] and 1", "The fault"))
    assert "77" not in first
    assert results.analyses["s"].findings == []
    assert all(text in second for text in ("failed a check", "gives 77", "accept.drift", "Noise: passed"))


def test_accept_overrules_a_check_in_print(judge):
    analysis = judge(claim=CLAIM, faults={"drift": {}}, accept={"drift": "The *gauge* was reset."})
    assert analysis.verdict == "holds"
    assert "There is drift. The author overrules this check: “The *gauge* was reset.”" in analysis.findings
    assert judge(claim=CLAIM, faults={"drift": {}, "noise": {}}, accept={"drift": "."}).verdict == "undecided"


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"accept": {"drfit": "Why."}}, "did you mean 'drift'"),
        ({"accept": {"drift": " "}}, "must not be empty"),
        ({"answer": {"holds": "Go"}}, "needs a claim"),
    ],
)
def test_faulty_keys(judge, keys, expected):
    with pytest.raises(bayesreport.InputError, match=expected):
        judge(**keys)


def test_a_value_within_simulation_error_of_its_threshold_is_undecided(judge):
    assert judge(x=50.1, error=0.1, claim=CLAIM).verdict == "undecided"
    assert judge(x=50.3, error=0.1, claim=CLAIM).verdict == "holds"


@pytest.mark.parametrize(
    ("x", "printed"), [(50, "exactly 50;"), (49.99996, "49.99996;"), (50.004, "50.004;"), (50.4, "50.4;")]
)
def test_a_value_never_prints_as_its_threshold(judge, x, printed):
    assert printed in judge(x=x, claim=CLAIM).verdicts[0].sentence


def test_the_terminal_the_json_and_the_exit_status(desk, gauge):
    def build(**keys):
        desk.write("s.yaml", json.dumps(gauge(**keys)))
        return desk.command(
            "build", "s.yaml", "--plugins-dir", "mine", "--format", "json", "--require-claims"
        )

    done = build(claim=CLAIM, faults={"drift": {"repairs": [41]}})
    assert done.returncode == 3
    assert done.stdout.splitlines() == [
        "Cannot be judged. There is drift. Repaired, the reading is 41; the rule needs more than 50.",
        str(Path("reports/s.json")),
    ]
    assert "cannot be judged in g" in done.stderr
    stored = json.loads(Path("reports/s.json").read_bytes())["analyses"]["g"]
    assert (stored["verdict"], stored["claim_holds"], stored["claims"][0]["holds"]) == (
        "undecided",
        False,
        False,
    )
    assert stored["checks"] == [
        {"name": "drift", "passed": False, "sentence": "There is drift."},
        {"name": "noise", "passed": True, "sentence": "No noise."},
    ]
    done = build()
    assert (done.returncode, "has no claim" in done.stderr) == (3, True)


def test_several_harmless_faults_are_dismissed_once(judge):
    faults = {"drift": {"repairs": [60]}, "noise": {"repairs": [70]}}
    assert judge(claim=CLAIM, faults=faults).findings[-4:-1] == [
        "There is drift.",
        "There is noise.",
        "Allowing for that does not change the verdict.",
    ]
