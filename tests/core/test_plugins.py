import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import jsonschema
import pytest
import yaml

import bayesreport
from bayesreport.spec.registry import Registry
from bayesreport.spec.schema import spec_schema

BUILT_IN = ["conjugate-beta", "discrete-hypothesis", "normal-missing-data", "sensitivity"]


@pytest.mark.parametrize("name", BUILT_IN)
def test_built_in_plugins_keep_the_contract(name):
    bayesreport.check_plugin(name)


@pytest.mark.slow
@pytest.mark.parametrize("name", BUILT_IN)
def test_a_new_spec_is_valid_as_it_is(desk, name):
    assert desk.command("new", "spec", name).returncode == 0
    assert bayesreport.run(f"{name}.yaml").analyses["example"].findings
    assert desk.command("new", "spec", name).returncode == 2
    assert all(word in desk.command("plugins", name).stdout for word in ("Keys", "Values", "Example"))


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ('{"x": x,', '{"x": time.time_ns(),', "not pure"),
        ('{"x": x,', '{"x": {1},', "JSON cannot hold"),
        ('"Lines from the origin."', '""', "no alt text"),
        ("axes.set_xlabel", "axes.set_x", "AttributeError"),
        (" and @tbl-names", "", "no Text mentions @tbl-names"),
        ("@fig-line", "@fig-lime", "nothing called @fig-lime"),
        ("br.Finding", "br.Text", "no Finding"),
    ],
)
def test_the_contract_check_finds_faults(desk, old, new, expected):
    bayesreport.check_plugin("echo", plugins_dir="mine")
    desk.write("mine/echo.py", Path("mine/echo.py").read_text().replace(old, new))
    with pytest.raises(AssertionError, match=expected):
        bayesreport.check_plugin("echo", plugins_dir="mine")


@pytest.mark.parametrize(
    ("name", "code", "expected"),
    [
        ("bad", "import absent_module", "ModuleNotFoundError"),
        ("bad", "def (", "SyntaxError"),
        ("bad", "raise SystemExit", "SystemExit"),
        ("bad", "x = 1", "needs a function bayesreport_analysis"),
        ("bad", "import bayesreport\n@bayesreport.hookimpl\ndef bayesreport_analyis(): ...", "analyis"),
        ("sensitivity", "x = 1", "provided twice"),
    ],
)
def test_a_faulty_plugin_is_named_and_stops_only_its_own_specs(desk, name, code, expected):
    desk.write(f"mine/{name}.py", code)
    assert desk.run(desk.coin)["coin.mle"] == 0.75
    with pytest.raises(bayesreport.PluginError, match=f"plugin '{name}'.*{expected}"):
        desk.run(desk.coin.replace("conjugate-beta", name))
    analyses, failures = Registry([Path("mine")]).load_all()
    assert ("echo" in [analysis.name for analysis in analyses], len(failures)) == (True, 1)


@pytest.mark.slow
def test_code_beside_a_spec_is_not_loaded(desk):
    for name in (
        "echo.py",
        "plugins/echo.py",
        "plugins/__init__.py",
        "pipeline/__init__.py",
        "weasyprint.py",
    ):
        desk.write(name, "open('loaded', 'w').close()")
    desk.write("s.yaml", desk.coin)
    command = [sys.executable, "-P", "-m", "bayesreport", "build", "s.yaml"]
    assert subprocess.run(command).returncode == 0
    assert subprocess.run([*command, "--set", "coin.plugin=echo"]).returncode == 2
    assert not Path("loaded").exists()


@pytest.mark.slow
def test_a_new_plugin_passes_its_own_test_through_its_entry_point(desk):
    assert desk.command("new", "plugin", "my-model", "package").returncode == 0
    # What an installer would write from the package's metadata. CI installs it for real.
    project = tomllib.loads(Path("package/pyproject.toml").read_text())["project"]
    ((group, points),) = project["entry-points"].items()
    desk.write("package/src/mine-1.dist-info/METADATA", "Name: mine\nVersion: 1\n")
    desk.write("package/src/mine-1.dist-info/entry_points.txt", f"[{group}]\nmy-model = {points['my-model']}")
    environment = {**os.environ, "PYTHONPATH": "package/src"}
    assert subprocess.run([sys.executable, "-m", "pytest", "-q", "package"], env=environment).returncode == 0


def test_every_example_fits_the_schema_and_a_misspelt_key_does_not(desk):
    schema = json.loads(desk.command("schema").stdout)
    assert schema == spec_schema(Registry())[0]
    jsonschema.Draft202012Validator.check_schema(schema)
    validator = jsonschema.Draft202012Validator(schema)
    for spec in (desk.project / "specs").glob("*.yaml"):
        validator.validate(json.loads(json.dumps(yaml.safe_load(spec.read_bytes()), default=str)))
    assert validator.is_valid(yaml.safe_load(desk.coin))
    for old, new in (("test:", "tset:"), ("trials:", "trails:"), ("uniform", "flat"), ("conjugate-", "")):
        assert not validator.is_valid(yaml.safe_load(desk.coin.replace(old, new)))


def test_a_plugin_brings_templates_and_a_catalogue(desk):
    hooks = "".join(
        f"\n@br.hookimpl\ndef bayesreport_{kind}():\n    return os.path.dirname(__file__)\n"
        for kind in ("templates", "catalogues")
    )
    desk.write("mine/echo.py", Path("mine/echo.py").read_text() + hooks)
    desk.write("mine/slip.html.j2", "{{ report.conclusions[0].sentences | join }}")
    assert desk.command("new", "catalogue", "mine/de.po", "mine").returncode == 0
    empty = 'msgid "It is {x}. {names}"\nmsgstr ""'
    desk.write("mine/de.po", Path("mine/de.po").read_text().replace(empty, empty[:-1] + 'Es ist {x}."'))
    spec = desk.echo({"template": "slip", "language": "de"}, x=1234.5)
    (file,) = bayesreport.build(spec, formats="html", plugins_dir="mine").files
    assert file.read_text("utf-8").startswith("Es ist 1.234.")


def test_a_context_for_tests_reads_files_beside_the_spec(desk):
    desk.write("data/a.csv", "n\n3\n4\n")
    context = bayesreport.make_context("data", ["x > 1"])
    assert context.file("a.csv") == b"n\n3\n4\n"
    assert list(context.table(bayesreport.TableSource(file="a.csv")).counts("n", ())) == [3, 4]
    assert context.claims[0].threshold == 1


def test_a_file_that_a_plugin_reads_is_hashed(desk):
    code = Path("mine/echo.py").read_text().replace("    def draw", "    context.file('a.txt')\n    def draw")
    desk.write("mine/echo.py", code)
    desk.write("a.txt", "")
    assert bayesreport.run(desk.echo(), plugins_dir="mine").provenance["data"]["a.txt"].startswith("e3b0c442")
