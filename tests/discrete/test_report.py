import pytest

import bayesreport
from bayesreport import Text

EVEN = {"a": 0.5, "b": 0.5}
LOSS = {"treat": {"a": 10, "b": 10}, "wait": {"a": 60, "b": 0}}


def prose(result):
    return " ".join(str(block) for block in result.blocks if isinstance(block, Text))


def test_page_one_of_the_mouse(analyse, mouse):
    result = analyse(**mouse, groups={"carrier": ["Bb", "bb"]}, claim="groups.carrier < 5%")
    assert result.findings[:2] == [
        "The hypothesis “carrier” is very unlikely.",
        "The evidence is “Black coat” and 7 of 7.",
    ]
    assert " ".join(result.findings).count("1.5%") == 1
    assert "64/65" in result.tables["posterior"].rows[0]


@pytest.mark.parametrize(
    ("claim", "answer"),
    [
        ("posterior.a > 0.7", "“a” is more likely than not"),
        ("posterior.a > 0.95", "“a” is not established"),
        ("posterior.a < 0.95", "“a” is not established"),
        ("posterior.b < 0.05", "“b” cannot be ruled out"),
        ("posterior.b > 0.05", "“b” cannot be ruled out"),
        ("posterior.b < 0.5", "“b” is less likely than not"),
        ("log10_posterior.b < -2", "“b” cannot be ruled out"),
        ("log10_bayes_factor.a > 1", "The evidence for “a” falls short"),
        ("most_probable == b", "The most probable hypothesis is “a”"),
    ],
)
def test_the_answer_says_no_more_than_was_shown(claim, answer, analyse):
    assert answer in analyse(prior=EVEN, evidence=[{"likelihood": {"a": 4, "b": 1}}], claim=claim).findings[0]


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"prior": EVEN}, "a tie between “a” and “b”"),
        ({"prior": {"a": 0.51, "b": 0.49}}, "with “b” almost level"),
        ({"prior": {"a": 0.9, "b": 0.1}}, "this is the prior alone"),
        ({"prior": EVEN, "evidence": [{"likelihood": {"a": 1, "b": 0}}]}, "Only “a” is still possible"),
        ({"prior": EVEN, "evidence": [{"likelihood": {"a": 1, "b": 0.5}, "times": 2000}]}, "over 99.99%"),
        ({"prior": "uniform", "hypotheses": list("abcdefghijklmnopqrst")}, "It takes 19 of the 20"),
        ({"prior": {"a": 0.6, "b": 0.4}, "loss": LOSS}, "probability of “a” is from 16.7% to 100%"),
        ({"prior": {"a": 0.1, "b": 0.9}, "loss": LOSS}, "probability of “b” is from 83.3% to 100%"),
        ({"prior": {"a": "1/6", "b": "5/6"}, "loss": LOSS}, "“treat” and “wait” are equally good"),
        ({"prior": EVEN, "loss": LOSS | {"wait": {"a": 11, "b": 11}}}, "No action beats “treat”, whatever"),
    ],
)
def test_sentences_suit_the_case(keys, words, analyse):
    assert words in prose(analyse(**keys))


@pytest.mark.slow
@pytest.mark.parametrize("hypotheses", [3, 40])
def test_every_table_and_figure_prints(hypotheses, desk):
    rates = {f"h{n}": (n + 1) / (hypotheses + 1) for n in range(hypotheses)}
    keys = {
        "prior": "uniform",
        "evidence": [{"binomial": {"successes": 1, "trials": 2, "rate": rates}}] * 20,
        "groups": {"low": ["h0", "h1"]},
        "loss": {"go": dict.fromkeys(rates, 0.4), "stay": rates},
        "next": {"probabilities": {name: {"yes": p, "no": 1 - p} for name, p in rates.items()}},
    }
    analyses = [
        {"id": "a", "plugin": "discrete-hypothesis", **keys},
        {"id": "b", "plugin": "sensitivity", "target": "a"},
    ]
    (pdf,) = bayesreport.build({"title": "Test", "analyses": analyses}, formats="pdf").files
    assert pdf.stat().st_size > 10_000
