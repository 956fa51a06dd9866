"""The command line. Each command imports what it needs when it runs, so that `--help` is instant."""

import gc
import io
import signal
import sys
from contextlib import closing
from pathlib import Path
from typing import Any

import click

from bayesreport import __version__
from bayesreport.formats import DEFAULT_FORMATS

_PATH = click.Path(path_type=Path)

_specs = click.argument("specs", nargs=-1, required=True, type=_PATH, metavar="SPEC...")
_overrides = click.option("--set", "overrides", multiple=True, metavar="ID.PATH=VALUE", help="Change a key.")
_plugins = click.option(
    "--plugins-dir", multiple=True, type=_PATH, metavar="DIR", help="Load each .py file here as a plugin."
)
_templates = click.option("--templates", multiple=True, type=_PATH, metavar="DIR", help="Your own templates.")


def _terminate(number: int, frame: object) -> None:
    """Stop as for Ctrl-C, which cleans up and which nothing takes for a plugin's failure."""
    raise KeyboardInterrupt(number)


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        from bayesreport.base.errors import ReportError

        signal.signal(signal.SIGTERM, _terminate)
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")  # A pipe on Windows has no θ.
        try:
            return super().invoke(ctx)
        except ReportError as error:
            click.echo(error, err=True)
            sys.exit(error.exit_status)
        except KeyboardInterrupt as stop:
            sys.exit(128 + (stop.args[0] if stop.args else signal.SIGINT))
        finally:
            gc.freeze()  # Spares a last collection of everything imported.


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
def main() -> None:
    """Bayesian analyses from a short YAML spec, as HTML and PDF reports.

    Exit status: 0 done; 1 a plugin, the renderer or the disk failed; 2 bad input; 3 a claim failed or could
    not be judged under --require-claims, or verify found a difference.
    """


@main.command()
@_specs
@click.option("-o", "--out", default="reports", type=_PATH, metavar="DIR", help="Where to write. [reports]")
@click.option(
    "--format", "formats", default=DEFAULT_FORMATS, help=f"Any that `plugins` lists. [{DEFAULT_FORMATS}]"
)
@_overrides
@_plugins
@_templates
@click.option("--jobs", "-j", type=int, metavar="N", help="Processes for many reports. [all cores]")
@click.option("--require-claims", is_flag=True, help="Exit with 3 unless there are claims and all hold.")
@click.option("--watch", is_flag=True, help="Rebuild when a spec, its data, a template or a plugin changes.")
def build(
    specs: tuple[Path, ...],
    out: Path,
    formats: str,
    overrides: tuple[str, ...],
    plugins_dir: tuple[Path, ...],
    templates: tuple[Path, ...],
    jobs: int | None,
    require_claims: bool,
    watch: bool,
) -> None:
    """Build the report of each spec."""
    from bayesreport.base.processes import WorkerPool, tune_process
    from bayesreport.building.options import Options, split_formats

    tune_process()
    options = Options(out, split_formats(formats), overrides, plugins_dir, templates, jobs)
    # First of all, so that the second process loads while this process imports and computes.
    with closing(WorkerPool(options.warm_ups())) as pool:
        from bayesreport.cli.telling import tell

        if watch:
            from bayesreport.building.watching import rebuild_on_change

            for outcomes in rebuild_on_change(specs, options, pool):
                tell(outcomes, require_claims)
                click.echo("Watching for changes; Ctrl-C stops.")
        else:
            from bayesreport.building.rounds import Round

            sys.exit(tell(Round(options, pool).build_all(specs), require_claims))


@main.command()
@_specs
@_overrides
@_plugins
@_templates
def check(
    specs: tuple[Path, ...],
    overrides: tuple[str, ...],
    plugins_dir: tuple[Path, ...],
    templates: tuple[Path, ...],
) -> None:
    """Validate specs and their data, and write nothing."""
    from bayesreport.building.options import Options
    from bayesreport.building.rounds import Round
    from bayesreport.cli.telling import tell_problems

    options = Options(overrides=overrides, plugin_folders=plugins_dir, template_folders=templates)
    if status := tell_problems(Round(options).build_all(specs)):
        sys.exit(status)
    click.echo("No problems found.")


@main.command()
@click.argument("report", type=_PATH)
@click.option("--data", type=_PATH, metavar="DIR", help="Where the data files are. [beside the report]")
@_plugins
def verify(report: Path, data: Path | None, plugins_dir: tuple[Path, ...]) -> None:
    """Recompute a report from its PDF, HTML or JSON file, and compare."""
    from bayesreport.building.verification import compare

    comparison = compare(report, data, plugins_dir)
    click.echo(comparison)
    sys.exit(3 if comparison.differences else 0)


@main.command()
@click.argument("name", required=False)
@_plugins
def plugins(name: str | None, plugins_dir: tuple[Path, ...]) -> None:
    """List the plugins, or show the keys, values and an example of one."""
    from bayesreport.cli import listing
    from bayesreport.spec.registry import Registry

    registry = Registry(plugins_dir)
    click.echo(listing.of_one(name, registry) if name else listing.of_all(registry))


@main.command()
@_plugins
def schema(plugins_dir: tuple[Path, ...]) -> None:
    """Print the JSON Schema of a spec, for editors."""
    import json

    from bayesreport.spec.registry import Registry
    from bayesreport.spec.schema import spec_schema

    made, failures = spec_schema(Registry(plugins_dir))
    for failure in failures:
        click.echo(f"warning: {failure}", err=True)
    click.echo(json.dumps(made, indent=2))


@main.group()
def new() -> None:
    """Start a spec, a plugin or a translation."""


@new.command("spec")
@click.argument("plugin")
@click.argument("file", required=False, type=_PATH)
@_plugins
def new_spec(plugin: str, file: Path | None, plugins_dir: tuple[Path, ...]) -> None:
    """Write a commented spec for PLUGIN that builds as it is. [FILE: PLUGIN.yaml]"""
    from bayesreport.cli import scaffold
    from bayesreport.spec.registry import Registry

    click.echo(scaffold.write_spec(plugin, file, Registry(plugins_dir)))


@new.command("plugin")
@click.argument("name")
@click.argument("folder", required=False, type=_PATH, metavar="[DIR]")
def new_plugin(name: str, folder: Path | None) -> None:
    """Write a package with a working plugin and its test. [DIR: bayesreport-NAME]"""
    from bayesreport.cli import scaffold

    click.echo(scaffold.write_plugin(name, folder))


@new.command("catalogue")
@click.argument("file", type=_PATH, metavar="LANGUAGE.po")
@click.argument(
    "sources",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR...",
)
def new_catalogue(file: Path, sources: tuple[Path, ...]) -> None:
    """Write, or bring up to date, the messages of the source in each DIR for a translator."""
    from bayesreport.cli import catalogues

    click.echo(catalogues.update(file, list(sources)))
