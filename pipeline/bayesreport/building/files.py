"""Files are written whole or not at all, and never over an input."""

import glob
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from bayesreport.base.errors import InputError, ReportError


def _identity(file: Path) -> tuple[int, int] | None:
    try:
        status = file.stat()
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino


class Protected:
    """Files that must be left alone, under whatever name or link they are reached."""

    def __init__(self) -> None:
        self._identities: set[tuple[int, int]] = set()

    def add(self, files: Iterable[Path]) -> None:
        self._identities.update(filter(None, map(_identity, files)))

    def __contains__(self, file: Path) -> bool:
        return _identity(file) in self._identities


def refuse_to_overwrite(outputs: Iterable[Path], inputs: Protected) -> None:
    for output in outputs:
        if output in inputs:
            raise InputError(f"{output}: this input would be overwritten; choose another folder with -o")


def write_all(contents: Mapping[Path, bytes]) -> None:
    """Write each beside its place, and only when all are there move them in."""
    drafts = {path: path.with_name(f".bayesreport-{os.urandom(8).hex()}.tmp") for path in contents}
    path = None
    try:
        for path, draft in drafts.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            if path.exists():
                # Finds a folder in the way, or a PDF that a viewer has locked, before anything is replaced.
                path.open("ab").close()
            draft.write_bytes(contents[path])
        for path, draft in drafts.items():
            draft.replace(path)
    except OSError as error:
        raise ReportError(f"{path}: cannot write this file: {error.strerror}") from None
    finally:
        for draft in drafts.values():
            if os.path.lexists(draft):
                draft.unlink()


def mark_outdated(stem: Path, kept: Protected) -> None:
    """Add `.outdated` to the names of a report that could not be rebuilt: it stays whole, but is not new."""
    patterns = [".html", ".pdf", ".json", ".*.*.csv"]
    for file in (file for end in patterns for file in stem.parent.glob(glob.escape(stem.name) + end)):
        try:
            if file not in kept:
                file.replace(file.with_name(f"{file.name}.outdated"))
        except OSError as error:
            raise ReportError(f"{file}: is out of date and cannot be renamed: {error.strerror}") from None
