"""How to build: the settings that the command line and the Python API share."""

from dataclasses import dataclass
from pathlib import Path

from bayesreport.base.errors import InputError, did_you_mean

FORMATS = ("html", "pdf", "json", "csv")
DEFAULT_FORMATS = ("html", "pdf", "json")


@dataclass(frozen=True)
class Options:
    """With no `formats`, everything is computed and checked and nothing is written."""

    out_dir: Path = Path("reports")
    formats: tuple[str, ...] = ()
    overrides: tuple[str, ...] = ()
    plugin_folders: tuple[Path, ...] = ()
    template_folders: tuple[Path, ...] = ()
    jobs: int | None = None

    def __post_init__(self) -> None:
        for name in self.formats:
            if name not in FORMATS:
                raise InputError(f"there is no format {name!r}; {did_you_mean(name, FORMATS)}")
        for folder in (*self.plugin_folders, *self.template_folders):
            if not folder.is_dir():
                raise InputError(f"{folder}: there is no such folder")
        if self.jobs is not None and self.jobs < 1:
            raise InputError(f"jobs must be at least 1; got {self.jobs}")


def split_formats(listed: str) -> tuple[str, ...]:
    return tuple(name.strip().lower() for name in listed.split(","))
