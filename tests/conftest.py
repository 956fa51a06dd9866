import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import bayesreport

COIN = """\
title: Coin
analyses:
  - id: coin
    plugin: conjugate-beta
    prior: uniform
    data: {successes: 9, trials: 12}
    test: {value: 1/2}
"""

# A plugin whose value is its key, with a key for each way of going wrong.
ECHO = """\
import os, time
import bayesreport as br

class Keys(br.Params):
    x: br.Number = 0
    names: list[br.Name] = []
    trouble: str = ""

def run(keys, context):
    if keys.trouble == "crash":
        return 1 / 0
    if keys.trouble == "die":
        os._exit(7)
    if keys.trouble == "hang":
        open("started", "w").close()
        time.sleep(600)

    def draw(axes):
        if keys.trouble == "draw":
            raise KeyError("pen")
        axes.set_xlabel(f"drawn for {keys.x:g}")
        for name in keys.names:
            axes.plot([0, 1], [0, keys.x], label=name)

    def blocks():
        yield br.Finding("It is {x}. {names}", x=keys.x, names=" ".join(keys.names))
        yield br.Text("See @fig-line and @tbl-names.")
        yield br.Figure("line", "A line.", "Lines from the origin.", draw)
        columns = [br.Column("Name", "text"), br.Column("Span")]
        yield br.Table("names", "The names.", columns, [[name, [-1.5, keys.x]] for name in keys.names])

    x = float("nan") if keys.trouble == "nan" else keys.x
    return br.Result({"x": x, "names": keys.names, "huge": float("inf"), "none": None}, blocks)

@br.hookimpl
def bayesreport_analysis():
    return br.Analysis("echo", Keys, run, example="x: 2")
"""


class Desk:
    """A user's folder, which is the current one. `mine/` holds the echo plugin."""

    coin = COIN
    project = Path(__file__).parent.parent

    def __init__(self, folder):
        self.folder = folder
        self.write("mine/echo.py", ECHO)

    def write(self, name, text):
        file = self.folder / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(textwrap.dedent(text), encoding="utf-8")
        return file

    def command(self, *arguments, **options):
        command = [sys.executable, "-m", "bayesreport", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, **options)

    def start(self, *arguments):
        command = [sys.executable, "-m", "bayesreport", *arguments]
        return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8")

    def run(self, text, **options):
        return bayesreport.run(self.write("s.yaml", text).name, plugins_dir="mine", **options)

    def refusal(self, text, **options):
        with pytest.raises(bayesreport.InputError) as caught:
            self.run(text, **options)
        return str(caught.value)

    @staticmethod
    def echo(report=None, **keys):
        return {"title": "Echo", **(report or {}), "analyses": [{"id": "e", "plugin": "echo", **keys}]}


@pytest.fixture
def desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Desk(tmp_path)


# A plugin whose keys describe its checks, for testing what the core makes of them.
GAUGE = """\
import bayesreport as br

class Fault(br.Params):
    bears_on: list[str] = ["x", "as_prior"]
    repairs: list[br.Number] = []
    better: bool = False

class Keys(br.Params):
    x: br.Number
    y: br.Number = 1
    prior: br.Number = 0
    error: br.Number = 0
    data: br.Number = 0
    faults: dict[str, Fault] = {}

def run(keys, context):
    x = keys.x + keys.prior

    def findings(value):
        return [br.Answer("About {x}.", x=value), br.Finding("Estimated at {x}.", x=value)]

    def blocks():
        yield br.Assumption("A random sample.")
        yield from findings(x)
        yield br.Observation("Nine were read.")
        yield br.Text("The stated model gives {x}: see @fig-stated and @fig-fault.", x=x)
        for name in ("stated", "fault"):
            yield br.Figure(name, f"The {name}.", "A line.", lambda axes: axes.plot([0, 1]))

    def check(name):
        if not (fault := keys.faults.get(name)):
            return br.Check(name, True, br.Text("No {name}.", name=name))
        repairs = [
            br.Repair(br.Text("Repaired"), {"x": x}, (lambda x=x: findings(x)) if fault.better else None)
            for x in fault.repairs
        ]
        sentence, cure = br.Text("There is {name}.", name=name), br.Text("Read again.")
        return br.Check(name, False, sentence, fault.bears_on, repairs, cure=cure, figure="fault")

    return br.Result(
        {"x": x, "y": keys.y, "as_prior": x, "none": None},
        blocks,
        (lambda path: keys.error) if keys.error else None,
        checks=lambda: [check("drift"), check("noise")],
    )

@br.hookimpl
def bayesreport_analysis():
    titles = {"drift": "Drift", "noise": "Noise"}
    return br.Analysis("gauge", Keys, run, quantities={"x": br.Quantity("reading")}, check_titles=titles)
"""


@pytest.fixture
def gauge(desk):
    """Makes a spec with one gauge analysis, `g`, and any others."""
    desk.write("mine/gauge.py", GAUGE)

    def spec(*others, report=None, **keys):
        analyses = [{"id": "g", "plugin": "gauge", "x": 77, **keys}, *others]
        return {"title": "Gauge", **(report or {}), "analyses": analyses}

    return spec


@pytest.fixture
def rate():
    """Runs one conjugate-beta analysis, under a uniform prior unless another is given."""

    def run(**keys):
        analysis = {"id": "a", "plugin": "conjugate-beta", "prior": "uniform", **keys}
        return bayesreport.run({"title": "Test", "analyses": [analysis]}).analyses["a"]

    return run


@pytest.fixture
def sensitivity():
    """Runs a sensitivity analysis of a conjugate-beta analysis with the keys `target`."""

    def run(target, **keys):
        analyses = [
            {"id": "a", "plugin": "conjugate-beta", "prior": "uniform", **target},
            {"id": "s", "plugin": "sensitivity", "target": "a", **keys},
        ]
        return bayesreport.run({"title": "Test", "analyses": analyses}).analyses["s"]

    return run
