import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

import bayesreport
from bayesreport.base import progress

ECHO = "title: T\nanalyses: [{id: e, plugin: echo, x: 1, claim: x > 2}]"
BUILD = ("build", "s.yaml", "--plugins-dir", "mine")


def reports():
    return {file.name: file.read_bytes() for file in Path("reports").iterdir() if file.is_file()}


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_json_is_strict(desk):
    desk.write("s.yaml", ECHO)
    assert desk.command(*BUILD, "--format", "json").returncode == 0
    written = json.loads(reports()["s.json"], parse_constant=pytest.fail)
    assert written["format"] == 1
    assert written["analyses"]["e"]["values"] == {"x": 1, "names": [], "huge": "Infinity", "none": None}
    assert written["analyses"]["e"]["claim_holds"] is False


def test_a_failed_claim_exits_with_3_only_if_required(desk):
    desk.write("s.yaml", ECHO)
    done = desk.command(*BUILD, "--format", "json", "--require-claims")
    assert (done.returncode, list(reports())) == (3, ["s.json"])
    assert "x > 2" in done.stderr
    assert desk.command(*BUILD, "--format", "json", "--require-claims", "--set", "e.x=3").returncode == 0


@pytest.mark.slow
def test_a_failed_build_leaves_the_last_report(desk):
    desk.write("s.yaml", ECHO)
    assert desk.command(*BUILD).returncode == 0
    before = reports()
    assert sorted(before) == ["s.html", "s.json", "s.pdf"]
    for change, status, words in [
        ("e.x=a", 2, "s.yaml:2:"),
        (
            "e.trouble=crash",
            1,
            "plugin 'echo' failed in analysis 'e': ZeroDivisionError: division by zero (echo.py, line 11)",
        ),
        ("e.trouble=draw", 1, "plugin 'echo' failed in analysis 'e': KeyError"),
        ("e.trouble=nan", 1, "NaN"),
    ]:
        done = desk.command(*BUILD, "--set", change)
        assert (done.returncode, reports()) == (status, before)
        assert words in done.stderr
        assert "Traceback" not in done.stderr


def test_no_file_is_replaced_unless_all_can_be(desk):
    desk.write("s.yaml", ECHO)
    desk.write("reports/s.html", "earlier")
    Path("reports/s.json").mkdir()
    done = desk.command(*BUILD, "--format", "html,json")
    assert (done.returncode, reports()) == (1, {"s.html": b"earlier"})
    assert "cannot write" in done.stderr


def test_an_output_never_overwrites_an_input(desk):
    spec = desk.write("s.json", json.dumps(desk.echo()))
    done = desk.command("build", spec, "-o", ".", "--plugins-dir", "mine", "--format", "json")
    assert (done.returncode, json.loads(spec.read_text())) == (2, desk.echo())


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="POSIX signals")
@pytest.mark.parametrize("how", ["SIGINT", "SIGTERM", "SIGKILL"])
@pytest.mark.parametrize("specs", [["s.yaml"], ["s.yaml", "t.yaml"], ["s.yaml", "--watch"]])
def test_an_interrupted_build_leaves_no_process(desk, how, specs):
    for spec in ("s.yaml", "t.yaml"):
        desk.write(spec, ECHO)
    with desk.start("build", *specs, "--plugins-dir", "mine", "--set", "e.trouble=hang") as process:
        wait_for(Path("started").exists)
        children = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(getattr(signal, how))
        # The workers share the output pipe, so it closes only when the last of them has ended.
        assert process.communicate(timeout=60)[0] == ""
    assert children
    assert process.returncode == {"SIGINT": 130, "SIGTERM": 143, "SIGKILL": -9}[how]
    assert not Path("reports").exists()


@pytest.mark.slow
def test_without_pango_the_other_formats_are_written(desk):
    desk.write("s.yaml", ECHO)
    desk.write("reports/s.pdf", "earlier")
    desk.write("broken/weasyprint.py", "raise OSError('cannot load library libpango')")
    done = desk.command(
        *BUILD, env={**os.environ, "PYTHONPATH": os.pathsep.join([str(desk.folder / "broken"), *sys.path])}
    )
    assert (done.returncode, sorted(reports())) == (1, ["s.html", "s.json", "s.pdf.outdated"])
    assert "Pango" in done.stderr
    assert "Install it with" in done.stderr


@pytest.mark.slow
def test_a_script_with_no_main_guard_runs_once(desk):
    desk.write("s.yaml", desk.coin)
    script = desk.write("script.py", "import bayesreport\nprint(len(bayesreport.build('s.yaml').files))")
    assert subprocess.check_output([sys.executable, script], text=True).split() == ["3"]


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["--help"], {"numpy", "pydantic", "yaml"}),
        (
            ["build", "s.yaml", "--format", "json"],
            {"matplotlib", "weasyprint", "polars", "jinja2", "scipy.stats", "bayesreport_sensitivity"},
        ),
    ],
)
def test_only_what_is_needed_is_imported(desk, arguments, unwanted):
    desk.write("s.yaml", desk.coin)
    probe = "import atexit, sys; atexit.register(lambda: print(*sys.modules)); import bayesreport.__main__"
    imported = subprocess.check_output([sys.executable, "-c", probe, *arguments], text=True).split()
    assert "bayesreport.cli" in imported
    assert not unwanted.intersection(imported)


@pytest.mark.slow
def test_check_writes_nothing(desk):
    desk.write("s.yaml", desk.coin)
    assert desk.command("check", "s.yaml").returncode == 0
    assert desk.command("check", "s.yaml", "absent.yaml").returncode == 2
    assert not Path("reports").exists()


@pytest.mark.slow
def test_watch_follows_every_input_and_survives_errors(desk):
    spec = desk.coin.replace("{successes: 9, trials: 12}", "{file: d.csv, successes: s, trials: n}")
    spec += "  - {id: e, plugin: echo}\n"
    desk.write("s.yaml", spec)
    Path("looks").mkdir()
    with desk.start(*BUILD, "--templates", "looks", "--format", "html", "--watch") as process:

        def after(name=None, text=None):
            if name:
                desk.write(name, text)
            said = ""
            while "Watching" not in said:
                assert process.poll() is None
                said += process.stdout.readline()
            return said

        try:
            assert "there is no file 'd.csv'" in after()
            after("d.csv", "s,n\n1234,5000\n")
            assert b"1,234" in reports()["s.html"]
            assert "not valid YAML" in after("s.yaml", "[")
            after("s.yaml", spec.replace("Coin", "Mended"))
            assert b"Mended" in reports()["s.html"]
            after("mine/echo.py", Path("mine/echo.py").read_text().replace("It is", "Edited"))
            assert b"Edited" in reports()["s.html"]
            after("looks/default.html.j2", "Plain {{ report.title }}")
            assert reports()["s.html"].startswith(b"Plain Mended")
        finally:
            process.terminate()


def test_results_show_as_a_report_in_a_notebook(desk):
    results = desk.run(desk.coin)
    assert results._repr_html_().startswith('<iframe title="Coin" srcdoc="&lt;!doctype html')
    assert "conjugate-beta 'coin'" in repr(results)


def test_every_public_name_resolves():
    assert all(getattr(bayesreport, name) is not None for name in bayesreport.__all__)


def test_long_work_shows_its_time_on_a_terminal(monkeypatch, capsys):
    monkeypatch.setattr(progress, "_PATIENCE_SECONDS", 0.01)
    monkeypatch.setattr(progress, "_is_watched", lambda: True)
    with progress.ticking("building s"):
        wait_for(lambda: "building s" in capsys.readouterr().err)
    monkeypatch.setattr(progress, "_is_watched", lambda: False)
    capsys.readouterr()
    with progress.ticking("building s"):
        time.sleep(0.05)
    assert capsys.readouterr().err == ""
