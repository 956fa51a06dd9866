import pytest

EVEN = {"a": 0.5, "b": 0.5}
SURE = "posterior.a > 0.95"
STEADY = [497.6, 502.2, 499.0, 501.2, 499.8, 500.6, 497.0, 502.8]


def counted(successes, trials, a=0.01, b=0.4, **more):
    return {"binomial": {"successes": successes, "trials": trials, "rate": {"a": a, "b": b}}, **more}


def measured(values, sd=2):
    return {"normal": {"values": values, "mean": {"a": 500, "b": 490}, "sd": sd}}


def events(count, **more):
    return {"poisson": {"count": count, "rate": {"a": 2, "b": 100}}, **more}


def sorted_into(x, y, z):
    chances = {"a": {"x": 0.8, "y": 0.1, "z": 0.1}, "b": {"x": 0.1, "y": 0.1, "z": 0.8}}
    return {"categorical": {"counts": {"x": x, "y": y, "z": z}, "probabilities": chances}}


def failed(result):
    return [check.name for check in result.checks if not check.passed]


@pytest.mark.parametrize(
    ("evidence", "words"),
    [
        ([counted(101, 1000)], "about 10, and 101 was seen"),
        ([counted(3, 50)] * 20, "about 10, and 60 was seen"),
        ([counted(3, 50, times=20)], "about 10, and 60 was seen"),
        ([counted(1, 1, 0.5, 0.1)] * 30, "about 15, and 30 was seen"),
        ([counted(1, 1, 0.5 + n / 1000, 0.1) for n in range(30)], "No hypothesis fits"),
        ([counted(35, 100, 0.5, 0.01), counted(65, 100, 0.5, 0.01)] * 3, "about 50"),
        ([counted(100, 1000, {"alpha": 10, "beta": 990}, {"alpha": 400, "beta": 600})], "100 was seen"),
        ([events(20)], "about 2, and 20 was seen"),
        ([events(2, times=300), events(15)], "15 was seen"),
        ([sorted_into(50, 45, 5)], "about 10, and 45 was seen"),
        ([measured([value + 10 for value in STEADY])], "a mean of 500, and 510"),
        ([measured([464, 533, 485, 518, 497, 509, 455, 542])], "standard deviation of 2, and 31.2"),
        ([measured([500.01, 500.02, 499.99, 500.01, 500.0, 500.02, 499.98, 500.0])], "deviation of 2"),
    ],
)
def test_no_verdict_where_no_hypothesis_fits(evidence, words, analyse):
    result = analyse(prior=EVEN, evidence=evidence, claim=SURE)
    assert (result.verdict, failed(result)) == ("undecided", ["fit"])
    assert words in " ".join(result.findings)
    assert "99.9" not in " ".join(result.findings)


@pytest.mark.parametrize(
    "evidence",
    [
        [counted(12, 1000)],
        [counted(1, 1, 0.5, 0.1, times=5000), counted(0, 1, 0.5, 0.1, times=5000)],
        [counted(0, 1000, {"alpha": 1, "beta": 1})],
        [counted(0, 0), counted(500, 500, times=0), events(3)],
        [sorted_into(78, 12, 10), sorted_into(0, 0, 0)],
        [measured(STEADY)],
        [measured([500, 500, 500, 500])],
    ],
)
def test_evidence_that_fits_keeps_its_verdict(evidence, analyse):
    result = analyse(prior=EVEN, evidence=evidence, claim=SURE)
    assert (result.verdict, failed(result)) == ("holds", [])


def test_a_misfit_takes_the_estimates_off_page_one_with_no_claim(analyse):
    findings = analyse(prior=EVEN, evidence=[counted(101, 1000)]).findings
    assert findings[0] == "No hypothesis fits the evidence."
    assert "%" not in " ".join(findings)


def test_a_prior_that_shuts_out_the_hypothesis_that_fits(analyse):
    result = analyse(prior={"a": 1, "b": 0}, evidence=[counted(40, 100)], claim="posterior.b > 0.5")
    assert (result.verdict, failed(result)) == ("undecided", ["conflict"])
    assert "The evidence fits “b”, but not “a”" in result.findings[0]


@pytest.mark.parametrize(
    ("prior", "evidence", "verdict"),
    [
        (0.99, [], "undecided"),
        (0.99, [counted(0, 0)], "undecided"),
        (0.99, [{"likelihood": EVEN}], "undecided"),
        (1, [{"likelihood": {"a": 0.9, "b": 0.1}}], "undecided"),
        (0.999999, [{"likelihood": {"a": 0.0001, "b": 0.9}}], "undecided"),
        (0.999, [{"likelihood": {"a": 0.05, "b": 0.9}}], "holds"),
        (0.9, [], "fails"),
    ],
)
def test_a_claim_that_rests_on_the_prior(prior, evidence, verdict, analyse):
    result = analyse(prior={"a": prior, "b": 1 - prior}, evidence=evidence, claim=SURE)
    assert result.verdict == verdict
    assert ("points the other way, by 18 to 1" in " ".join(result.findings)) == (verdict == "holds")


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("decision.action == x", "undecided"),
        ("decision.action == y", "undecided"),
        ("decision.action != y", "undecided"),
        ("decision.action == z", "fails"),
        ("most_probable == b", "undecided"),
        ("next.action.blank == x", "undecided"),
        ("next.action.hit == x", "holds"),
    ],
)
def test_a_tie_withholds_only_the_claims_that_it_decides(claim, verdict, analyse):
    loss = {"x": {"a": 0, "b": 10}, "y": {"a": 10, "b": 0}, "z": {"a": 9, "b": 9}}
    chances = {"a": {"blank": 0.5, "hit": 0.4, "miss": 0.1}, "b": {"blank": 0.5, "hit": 0.1, "miss": 0.4}}
    assert analyse(prior=EVEN, loss=loss, next={"probabilities": chances}, claim=claim).verdict == verdict
