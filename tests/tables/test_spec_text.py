import json

import pytest

from bayesreport import InputError
from bayesreport.spec.loading import load


def problems(text):
    try:
        return " ".join(map(str, load(text, "s.yaml")[1]))
    except InputError as error:
        return str(error)


@pytest.mark.parametrize(
    "command", [r"\Pr(A)", r"\Lambda", r"\nu", r"a \neq b", r"\theta", r"\beta", r"\Nu", r"\rho"]
)
def test_a_formula_in_double_quotes_is_refused(command):
    assert "use single quotes" in problems(f'text: "It is ${command}$."')
    assert not problems(f"text: 'It is ${command}$.'")


@pytest.mark.parametrize("text", ["$$\nx = 1\n$$", "costs $5\nnot $10", "a\tb", "one\r\ntwo", "$\\nu$"])
def test_line_breaks_and_tabs_that_are_meant_stay(text):
    assert load(f"text: {json.dumps(text)}", "s.yaml") == ({"text": text}, [])


@pytest.mark.parametrize(
    "text",
    [
        "title: Lot #42",
        "title: Lot #A7 of March",
        "title: Lot # 42",
        "author: é 合格\ntitle: Año #3\n",
        "title: 2024 #3",
        "where:\n  lot: Lot #42",
        "answer:\n  holds: Release lot #42",
        "author:\n  - Lab #b",
        "accent: #aa0000",
    ],
)
def test_text_cut_short_by_a_hash_is_refused(text):
    assert "starts a comment" in problems(text)


@pytest.mark.parametrize(
    "text",
    [
        "title: Lot 42 # the second",
        "title: Lot  #42",
        "title: 'Lot #42' #1",
        "title: C#",
        "trials: 20 #2 lost",
        "prior: uniform #flat",
        "prior: uniform # 1 and 1",
        "text: |\n  Lot #42\n",
    ],
)
def test_comments_stay_comments(text):
    assert not problems(text)


@pytest.mark.parametrize(
    "text", ["where:\n  x: > 80\n", "where: {x: >= 80}", "where:\n  x: != 3\n", "where:\n  x: !=3\n"]
)
def test_a_comparison_needs_quotes(text):
    assert "put quotes round" in problems(text)
