import json
import re
import zipfile
import zlib
from pathlib import Path

import pytest
from pypdf import PdfReader

import bayesreport
from bayesreport.building.verification import compare
from bayesreport.kit.wording import Noun
from bayesreport.text.language import Language, speaking

SPECS = Path(__file__).parents[2] / "specs"


def page(desk, text, language="es"):
    spec = desk.write("s.yaml", f"language: {language}\n{text}")
    (file,) = bayesreport.build(spec, formats="html", plugins_dir="mine").files
    return file.read_text("utf-8").replace("\u00a0", " ").replace("\u202f", " ")


def shape(node):
    """The keys and numbers of a JSON file, without its sentences."""
    if isinstance(node, dict):
        return {key: shape(value) for key, value in node.items()}
    return [shape(value) for value in node] if isinstance(node, list) else isinstance(node, str) or node


def assert_same_results(spec, language, out):
    def stored(code):
        results = bayesreport.build(spec, out / code, formats="json", overrides={"language": code})
        return json.loads(results.files[0].read_bytes())["analyses"]

    english, translated = stored("en"), stored(language)
    for name, analysis in english.items():
        assert translated[name]["values"] == analysis["values"]
        assert translated[name]["verdict"] == analysis["verdict"]
        assert shape(translated[name]) == shape(analysis)
    assert translated != english
    return english.values()


@pytest.mark.parametrize("name", ["coin", "mouse", "pump-failures"])
def test_values_and_keys_are_those_of_english(name, language, tmp_path):
    assert_same_results(SPECS / f"{name}.yaml", language, tmp_path)


@pytest.mark.slow
def test_values_and_keys_are_those_of_english_when_checks_fail(trouble, language, troubled_data, tmp_path):
    spec = troubled_data / trouble.name
    spec.write_bytes(trouble.read_bytes())
    analyses = assert_same_results(spec, language, tmp_path)
    assert sum(not check["passed"] for analysis in analyses for check in analysis["checks"]) >= 5


@pytest.mark.parametrize(
    "fault",
    [
        "claim: test.prob_abov > 0.5",
        "level: 1.5",
        "predict: {trials: 3, at_least: 4.5}",
        "text: '{{ coin.posterior.maen }}'",
        "accept: {suport: Known}",
    ],
)
def test_errors_stay_english(desk, language, fault):
    english, other = (desk.refusal(f"language: {code}\n{desk.coin}    {fault}") for code in ("en", language))
    assert other == english


def test_numbers_have_decimal_commas_in_text_figures_and_formulas(desk, language):
    spec = desk.coin.replace("uniform", "{alpha: 2.5, beta: 8}")
    spec += "summary: '$m = {{ coin.prior.mean:.3f }}$'"
    html = page(desk, spec, language)
    assert re.search(r"B[eê]ta\(2,5 ?; 8\)", html)
    assert re.search(r"<text[^>]*>\d+ %</text>", html)
    (file,) = bayesreport.build("s.yaml", formats="md").files
    assert re.search(r"m = \\text\{\d+,\d", file.read_text("utf-8"))


@pytest.mark.parametrize(
    ("code", "expected"),
    [("en", "“a ‘b’ c” l’eau"), ("es", "«a “b” c» l’eau"), ("fr", "« a “b” c » l’eau")],
)
def test_straight_quotes_become_those_of_the_language(desk, code, expected):
    assert expected in page(desk, f"{desk.coin}summary: |\n  \"a 'b' c\" l'eau", code)


def test_citations_join_their_authors_in_the_language(desk):
    desk.write(
        "r.bib",
        "@book{two, author={A. Ruiz and B. Gil}, title={T}, year=2001}\n"
        "@book{many, author={A. Paz and B. Gil and C. Sanz}, title={U}}",
    )
    html = page(desk, f"{desk.coin}bibliography: r.bib\nsummary: '[@two; @many]'")
    assert "Ruiz y Gil, 2001" in html
    assert "Paz et al., s. f." in html


@pytest.mark.parametrize(
    ("code", "pairs"),
    [
        ("es", "lote lotes; unidad unidades; vez veces; ratón ratones; revisión revisiones; mes meses"),
        ("es", "análisis análisis; examen exámenes; tren trenes; test tests; día días; país países"),
        ("es", "PCR PCR; km km; pieza_defectuosa piezas_defectuosas; hora_de_vuelo horas_de_vuelo"),
        ("es", "no_conforme no_conformes; persona-año personas-año"),
        ("fr", "essai essais; succès succès; tuyau tuyaux; animal animaux; pneu pneus"),
        ("fr", "non-conformité non-conformités; non-répondeur non-répondeurs"),
        ("fr", "heure_d’essai heures_d’essai; pièce_non_conforme pièces_non_conformes"),
        ("en", "lot lots; batch batches; assay assays; entry entries; passed passed"),
        ("de", "Los Los"),
    ],
)
def test_a_users_word_takes_the_regular_plural_of_the_language(code, pairs):
    for pair in pairs.split("; "):
        one, many = (word.replace("_", " ") for word in pair.split())
        with speaking(Language(code)):
            assert Noun.of(one, None) == Noun(one, many)


def test_a_plugin_with_no_catalogue_stays_english(desk):
    html = page(desk, "title: Eco\nanalyses: [{id: e, plugin: echo, x: 2.5}]")
    assert "It is 2,5." in html
    assert "Figura" in html


@pytest.mark.slow
def test_every_format_has_the_language_tag_and_the_report_verifies(language, tmp_path):
    overrides = {"language": language}
    bayesreport.build(SPECS / "raton.yaml", tmp_path, formats="html,pdf,docx", overrides=overrides)
    assert f'<html lang="{language}">' in (tmp_path / "raton.html").read_text("utf-8")
    assert PdfReader(tmp_path / "raton.pdf").root_object["/Lang"] == language
    with zipfile.ZipFile(tmp_path / "raton.docx") as package:
        assert f'<w:lang w:val="{language}-' in package.read("word/styles.xml").decode()
    for end in ("html", "pdf"):
        assert not compare(tmp_path / f"raton.{end}", SPECS, ()).differences


@pytest.mark.slow
@pytest.mark.filterwarnings("error::UserWarning")
def test_every_example_builds_in_every_language(example, language, tmp_path):
    """Each takes one format, since a PDF of them all would take minutes."""
    formats = ("html", "md", "docx", "md", "html", "md", "docx", "pdf")
    end = formats[zlib.crc32(f"{example.stem} {language}".encode()) % len(formats)]
    results = bayesreport.build(example, tmp_path, formats=end, overrides={"language": language}, jobs=1)
    assert results.language.code == language
    assert all(outcome.built for outcome in results.reports.values())
    assert (tmp_path / f"{example.stem}.{end}").stat().st_size > 100


def test_lines_to_type_keep_the_decimal_point(language, tmp_path):
    overrides = {"language": language}
    (file,) = bayesreport.build(
        SPECS / "uneven-lots.yaml", tmp_path, formats="html", overrides=overrides
    ).files
    assert "test: {value: 0.97}" in file.read_text("utf-8")


@pytest.mark.parametrize(("count", "form"), [(0, "ligne"), (1.5, "ligne"), (2, "lignes"), (2.5, "lignes")])
def test_french_counts_below_two_take_the_singular(count, form):
    blank = bayesreport.Plural("{count} row is blank.", "{count} rows are blank.", count)
    with speaking(Language.load("fr", [])):
        assert Noun("ligne", "lignes").form(count) == form
        assert bayesreport.say(blank, count=count).split()[1] == form
