"""Files are written whole or not at all, and never over an input."""

import glob
import os
import stat
from collections.abc import Hashable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from bayesreport.base.errors import InputError, ReportError


def _identity(file: Path) -> Hashable:
    try:
        status = file.stat()
    except (OSError, ValueError):
        return None
    # Some network drives number no files, and there the path has to do.
    return (status.st_dev, status.st_ino) if status.st_ino else str(file.resolve()).casefold()


class Protected:
    """Files that must be left alone, under whatever name or link they are reached."""

    def __init__(self) -> None:
        self._identities: set[Hashable] = set()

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
                # A report that was made private stays so, from its first byte.
                mode = stat.S_IMODE(path.stat().st_mode)
                draft.touch(mode)
                with suppress(OSError):  # Some drives have no modes.
                    draft.chmod(mode)
                # Finds a folder in the way, or a PDF that a viewer has locked, before anything is replaced.
                path.open("ab").close()
            draft.write_bytes(contents[path])
        try:
            for path, draft in drafts.items():
                draft.replace(path)
        except KeyboardInterrupt:
            # To stop now would leave old files beside new ones.
            for path, draft in drafts.items():
                if draft.exists():
                    draft.replace(path)
            raise
    except OSError as error:
        raise ReportError(f"{path}: cannot write this file: {error.strerror}") from None
    finally:
        for draft in drafts.values():
            if os.path.lexists(draft):
                draft.unlink()


def mark_outdated(stem: Path, patterns: Iterable[str], kept: Protected) -> None:
    """Add `.outdated` to the names of a report that could not be rebuilt: it stays whole, but is not new."""
    for file in (file for end in patterns for file in stem.parent.glob(glob.escape(stem.name) + end)):
        try:
            if file not in kept:
                file.replace(file.with_name(f"{file.name}.outdated"))
        except OSError as error:
            raise ReportError(f"{file}: is out of date and cannot be renamed: {error.strerror}") from None
