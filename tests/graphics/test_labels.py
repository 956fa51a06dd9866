import random
import subprocess
import sys
import unicodedata
from xml.etree import ElementTree

import pytest

from bayesreport import Figure
from bayesreport.formats import pdf
from bayesreport.graphics.figures import Picture
from bayesreport.graphics.measuring import ems, fitted, wrapped
from bayesreport.kit import plots
from bayesreport.text.language import Language, speaking

RUNS = [f"Run2031_seal_strength_cohortB_S0{n}_second_pass_trimmed" for n in range(1, 5)]


def picture(draw):
    return Picture(Figure("f", "Caption.", "Alt.", draw), "f")


def texts(svg):
    return [text.text for text in ElementTree.fromstring(svg).iterfind(".//{*}text")]


def forest(names):
    return picture(lambda axes: plots.intervals(axes, names, [plots.Estimates("", range(len(names)))], ""))


def test_a_label_that_fits_is_left_alone():
    assert fitted(["North", "North site", "North"], 10) == ["North", "North site", "North"]
    assert fitted(["North site"], 3, lines=2) == ["North\nsite"]


def test_the_label_of_an_axis_wraps_into_even_lines():
    assert wrapped("Chance that the goal is true", 12) == "Chance that\nthe goal is true"


def test_labels_that_are_cut_fit_and_stay_distinct():
    chance = random.Random(0)
    for _ in range(100):
        parts = ["cohortB", "second pass", "S01", "S02", "trimmed", "東京工場"]
        labels = list({"_".join(chance.choices(parts, k=chance.randint(1, 7))) for _ in range(12)})
        room = chance.uniform(5, 20)
        short = fitted(labels, room)
        assert len(set(short)) == len(labels) and max(map(ems, short)) <= room


@pytest.mark.parametrize(
    "drawn",
    [
        forest(RUNS),
        picture(lambda axes: [axes.plot([0, 1], label=name * 2) for name in RUNS]),
        picture(lambda axes: axes.bar(RUNS, range(4))),
        picture(lambda axes: axes.barh(RUNS, range(4))),
        picture([lambda axes, name=name: axes.set_title(name * 2) for name in RUNS]),
    ],
)
def test_a_figure_keeps_the_part_that_tells_names_apart(drawn):
    for svg in (drawn.svg(), drawn.narrow_svg()):
        assert [sum(f"S0{n}" in text for text in texts(svg)) for n in range(1, 5)] == [1] * 4


@pytest.mark.slow
def test_hebrew_and_arabic_run_from_right_to_left_in_the_pdf(printed):
    read = unicodedata.normalize("NFKC", printed(forest(["חיפה", "القاهرة"]).svg()))
    assert "חיפה" in read and "القاهرة" in read


@pytest.mark.slow
def test_hebrew_runs_from_right_to_left_in_the_browser(show):
    page = show(forest(["חיפה"]).svg())
    places = page.get_by_text("חיפה").evaluate("t => [0, 1, 2, 3].map(i => t.getExtentOfChar(i).x)")
    assert places == sorted(places, reverse=True)


def ticks_of(low, high, scale="linear", percent=False):
    def draw(axes):
        axes.set(xscale=scale, xlim=(low, high), yticks=[])
        if percent:
            plots.percent_axis(axes.xaxis)

    return texts(picture(draw).svg())


@pytest.mark.parametrize(
    ("axis", "expected"),
    [
        ((1e6, 1e6 + 1), ["1,000,000.0", "1,000,000.2"]),
        ((-1, 1), ["−1.00", "−0.75"]),
        ((2020, 2028), ["2020", "2021"]),
        ((1e-9, 1e-3, "log"), ["10⁻⁹", "10⁻⁸"]),
        ((1e-5, 0.1, "log"), ["10⁻⁵", "10⁻⁴"]),
        ((2, 60, "log"), ["2", "5"]),
        ((30, 45, "log"), ["30", "35"]),
        ((0, 1, "linear", True), ["0%", "20%"]),
        ((0.999, 1, "linear", True), ["99.90%", "99.92%"]),
        ((-0.01, 0.03, "linear", True), ["−1.0%", "−0.5%"]),
        ((1e-4, 1, "log", True), ["0.01%", "0.1%"]),
    ],
)
def test_ticks_are_written_as_the_report_writes_numbers(axis, expected):
    assert ticks_of(*axis)[:2] == expected


def test_numbers_that_would_meet_are_thinned_to_the_round_ones():
    drawn = picture(lambda axes: axes.set(xticks=[n / 20 for n in range(1, 16)], xlim=(0, 0.8), yticks=[]))
    assert texts(drawn.narrow_svg()) == [f"0.{n}0" for n in range(1, 8)]


@pytest.mark.slow
def test_a_first_drawing_prints_nothing(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("MPLCONFIGDIR", str(tmp_path / "file" / "cache"))
    code = "import bayesreport as b, bayesreport.graphics.figures as f\n"
    code += "f.Picture(b.Figure('', '', '', lambda axes: axes.set_title('東京')), 'a').png()"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout + done.stderr == ""


@pytest.mark.slow
def test_a_machine_without_harfbuzz_subset_gets_no_warning(printed, monkeypatch):
    printed("<svg/>")
    monkeypatch.setattr("weasyprint.pdf.fonts.harfbuzz_subset", None)
    page = '<html lang="en"><title>T</title><p style="font-family:Report Serif">θ ≥ 10⁻³'
    assert pdf.render(page, {}, []).warnings == ()


def test_ticks_take_the_marks_of_the_language():
    with speaking(Language("es", "es", decimal_mark=",", group_mark=".", percent_sign=" %")):
        assert ticks_of(1e6, 1e6 + 1)[1] == "1.000.000,2"
        assert ticks_of(0.999, 1, percent=True)[0] == "99,90 %"
        assert ticks_of(0.1, 3, "log")[0] == "0,1"
