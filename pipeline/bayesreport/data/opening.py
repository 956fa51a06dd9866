"""From the name of a data file to its bytes, and to the reader that understands them."""

import gzip
import io
import re
import stat
import zlib
from collections.abc import Callable, Mapping
from pathlib import Path

from bayesreport.base.errors import InputError, KeyPath, PluginError, did_you_mean, excerpt
from bayesreport.contract.readers import DataFile, Reader
from bayesreport.data import limits

Readers = Mapping[str, Callable[[], Reader]]
"""By name, a function that loads each reader."""

_GZIP = b"\x1f\x8b"


def read_bytes(path: Path, name: str, at: KeyPath) -> bytes:
    """The content of a regular file. `name` is how the spec spells it."""
    if "://" in name:
        raise InputError(f"{excerpt(name)} is an address; download the file and give its path", at)
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise InputError(f"{name!r} is a folder, pipe or device; name a file", at)
        if status.st_size > limits.FILE_BYTES:
            raise InputError(f"{name!r} is past the limit of {limits.FILE_BYTES:,} bytes for a file", at)
        return path.read_bytes()
    except FileNotFoundError:
        others = (file for file in path.parent.glob("[!.]*.*") if file.suffix not in (".yaml", ".yml"))
        beside = sorted(file.name for file in others)
        advice = did_you_mean(path.name, beside) if beside else "a path starts from the spec's folder"
        raise InputError(f"there is no file {name!r}; {advice}", at) from None
    except OSError as error:
        raise InputError(f"cannot read {excerpt(name)}: {error.strerror}", at) from None
    except InputError:
        raise
    except ValueError:
        raise InputError(f"{excerpt(name)} cannot be the name of a file on this system", at) from None


def unpacked(path: Path, raw: bytes) -> DataFile:
    file = DataFile(path, raw)
    if not raw.startswith(_GZIP):
        return file
    content = io.BytesIO()
    try:
        with gzip.open(io.BytesIO(raw)) as stream:
            while piece := stream.read(1 << 20):
                content.write(piece)
                check_unpacked(file, content.tell())
    except (OSError, EOFError, zlib.error):
        raise file.refusal("the gzip file is damaged or cut short; copy or compress it again") from None
    return DataFile(path, content.getvalue())


def check_unpacked(file: DataFile, size: int) -> None:
    if size > limits.UNPACKED_BYTES:
        raise file.refusal(f"the file is past the limit of {limits.UNPACKED_BYTES:,} bytes when unpacked")


def reader_for(file: DataFile, readers: Readers) -> Reader:
    """The reader that knows the file's suffix and signature, or else its signature, or else a fallback."""
    name = file.path.name.lower().removesuffix(".gz")
    loaded, broken = [], []
    for load in readers.values():
        try:
            loaded.append(load())
        except PluginError as error:
            broken.append(error)

    def merit(reader: Reader) -> tuple[bool, bool, bool]:
        named = name.endswith(tuple(reader.suffixes))
        signed = bool(reader.signature and re.match(reader.signature, file.content, re.DOTALL))
        return named and not reader.fallback and (signed or not reader.signature), signed, reader.fallback

    best = max(map(merit, loaded), default=(False, False, False))
    chosen = [reader for reader in loaded if any(best) and merit(reader) == best]
    # A reader that cannot be loaded matters only if the file might have been its own.
    if broken and not any(name.endswith(tuple(reader.suffixes)) for reader in chosen):
        raise broken[0]
    if not chosen:
        raise file.refusal("no reader that is installed knows this kind of file")
    if len(chosen) > 1:
        first, second = chosen[0].name, chosen[1].name
        raise PluginError(f"the readers {first!r} and {second!r} both claim {file.path.name}; remove one")
    return chosen[0]
