import pytest

import bayesreport as br
from bayesreport.cli.catalogues import messages_in
from bayesreport.kit import wording
from bayesreport.text.language import Language, speaking


@pytest.mark.parametrize(
    ("template", "expected"),
    [("{prob} or {p}", "{prob} has no value"), ("{p:chanse}", "did you mean 'chance'"), ("$5 {q} $6", "{q}")],
)
def test_an_unknown_slot_or_kind_is_an_error(template, expected):
    with pytest.raises(ValueError, match=expected):
        br.Finding(template, p=0.97)


def test_braces_in_formulas_and_code_are_no_slots():
    assert str(br.Text(r"$e^{x} = {p}$ and `{alpha}`", p=2)) == r"$e^{x} = 2$ and `{alpha}`"


def test_a_sentence_spells_out_a_bound():
    assert br.say("{a:chance}, {b:chance}", a=1 - 1e-9, b=1e-9) == "over 99.99%, under 0.01%"


def test_plurals_nouns_and_lists():
    assert [br.say(br.Plural("{n} row", "{n} rows", n), n=n) for n in (0, 1, 1.5)] == [
        "0 rows",
        "1 row",
        "1.5 rows",
    ]
    default = br.Plural("trial", "trials", 1)
    words = [None, "seal", "assay", "study", "pass", "deaths", ("mouse", "mice")]
    plurals = ["trials", "seals", "assays", "studies", "passes", "deaths", "mice"]
    assert [wording.Noun.of(word, default).many for word in words] == plurals
    assert wording.listed("abc") == "“a”, “b” and “c”"
    assert wording.joined("abcdefg", 3) == "a, b and 5 more"


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        (wording.as_typed(1 / 3), "1/3"),
        (wording.as_typed(-1234.5678), "−1,234.5678"),
        (wording.percent(0.9995), "99.95%"),
        (wording.percent(0.07), "7%"),
        (wording.percent(1 / 3), "33.3%"),
        (wording.apart(0.97496, 0.975, kind="chance"), "97.496%"),
        (wording.apart(0.99995, 0.99999, kind="chance"), "99.995%"),
        (wording.apart(0.6, 0.975, kind="chance"), "60.0%"),
    ],
)
def test_numbers_as_typed_and_told_apart(printed, expected):
    assert str(printed) == expected


def test_messages_are_found_in_source_and_templates(desk):
    desk.write(
        "p/a.py", 'br.Text("A" if x else "B"); say(Plural("{n} c", "{n} cs", 1)); Text("{only}"); f("no")'
    )
    desk.write("p/a.j2", '{{ say("D") }}')
    assert list(messages_in(desk.folder / "p")) == ["D", "A", "B", ("{n} c", "{n} cs")]


@pytest.mark.parametrize(("rate", "expected"), [("taux", "Taux"), ("pH moyen", "pH moyen")])
def test_a_slot_that_opens_a_translated_sentence_gets_its_capital(rate, expected):
    with speaking(Language.load("fr", [])):
        assert br.say("The {quantity} is above {value}.", quantity=rate, value=1).startswith(expected)
        assert br.say("{rate} per {unit}", rate=rate, unit="an") == f"{rate} par an"
