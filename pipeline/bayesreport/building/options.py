"""How to build: the settings that the command line and the Python API share."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from bayesreport.base.errors import InputError
from bayesreport.formats.base import Format
from bayesreport.spec.plugins import Plugins

if TYPE_CHECKING:
    from bayesreport.data.frames import GivenFrame


@dataclass(frozen=True)
class Options:
    """With no `formats`, everything is computed and checked and nothing is written."""

    out_dir: Path = Path("reports")
    formats: tuple[str, ...] = ()
    overrides: tuple[str, ...] = ()
    plugin_folders: tuple[Path, ...] = ()
    template_folders: tuple[Path, ...] = ()
    jobs: int | None = None
    frames: tuple["GivenFrame", ...] = ()

    def __post_init__(self) -> None:
        for folder in (*self.plugin_folders, *self.template_folders):
            if not folder.is_dir():
                raise InputError(f"{folder}: there is no such folder")
        if self.jobs is not None and self.jobs < 1:
            raise InputError(f"jobs must be at least 1; got {self.jobs}")

    def warm_ups(self) -> list[Callable[[], object]]:
        """What the formats would have a second process load. An unknown format is an error."""
        plugins = Plugins(self.plugin_folders)
        formats = [plugins.provided("format", name, Format) for name in self.formats]
        return [each.warm_up for each in formats if each.warm_up]


def split_formats(listed: str) -> tuple[str, ...]:
    return tuple(name.strip().lower() for name in listed.split(","))
