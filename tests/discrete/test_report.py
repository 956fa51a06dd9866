import pytest

from bayesreport import Text

EVEN = {"a": 0.5, "b": 0.5}
LOSS = {"treat": {"a": 10, "b": 10}, "wait": {"a": 60, "b": 0}}


def prose(result):
    return " ".join(str(block) for block in result.blocks if isinstance(block, Text))


def test_the_mouse_report_prints_its_fraction(analyse, mouse):
    assert "“BB”, with probability 98.5% (exactly 64/65)" in str(analyse(**mouse).findings[0])


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"prior": EVEN}, "“a” and “b” tie"),
        ({"prior": {"a": 0.9, "b": 0.1}}, "Before any evidence"),
        ({"prior": EVEN, "evidence": [{"likelihood": {"a": 1, "b": 0}}]}, "only “a” is still possible"),
        ({"prior": EVEN, "evidence": [{"likelihood": {"a": 1, "b": 0.5}, "times": 2000}]}, "over 99.99%"),
        ({"prior": {"a": 1, "b": 0}, "evidence": [{"likelihood": EVEN}]}, "The prior allows only “a”"),
        (
            {"prior_odds": {"a": 9, "b": 1, "c": 1}, "evidence": [{"likelihood": {"a": 1, "b": 2, "c": 2}}]},
            "counts against “a”",
        ),
        ({"prior": {"a": 0.6, "b": 0.4}, "loss": LOSS}, "probability of “a” is above 16.7%"),
        ({"prior": {"a": 0.1, "b": 0.9}, "loss": LOSS}, "probability of “b” is above 83.3%"),
        ({"prior": {"a": "1/6", "b": "5/6"}, "loss": LOSS}, "“treat” and “wait” are equally good"),
        ({"prior": EVEN, "loss": LOSS | {"wait": {"a": 11, "b": 11}}}, "No action is better than “treat”"),
        ({"prior": EVEN, "next": {"probabilities": {"a": {"x": 1, "y": 0}, "b": {"x": 1}}}}, "cannot happen"),
    ],
)
def test_sentences_suit_the_case(keys, words, analyse):
    assert words in prose(analyse(**keys))


@pytest.mark.parametrize(("successes", "cautioned"), [(900, True), (610, False)])
def test_page_one_warns_when_even_the_winner_fits_badly(successes, cautioned, analyse):
    step = {"binomial": {"successes": successes, "trials": 1000, "rate": {"a": 0.5, "b": 0.6}}}
    findings = analyse(prior=EVEN, evidence=[step]).findings
    assert any("Caution" in str(finding) for finding in findings) == cautioned
