"""`verify`: recompute a report from the spec that it carries, and compare."""

import json
import logging
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import file_digest
from pathlib import Path, PureWindowsPath
from typing import Any

from pydantic import TypeAdapter

from bayesreport.base import paths
from bayesreport.base.errors import InputError, Problem
from bayesreport.building import batch
from bayesreport.building.options import Options
from bayesreport.building.report import Builder
from bayesreport.compute.results import Results
from bayesreport.formats import json as json_writer
from bayesreport.formats import pdf
from bayesreport.spec.parsing import read
from bayesreport.spec.rows import Row
from bayesreport.spec.source import Source

_TOLERANCE = 1e-9
_DIFFERENCES_LISTED = 20
_NOT_THERE = "absent"


@dataclass
class Comparison:
    differences: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        listed = self.differences[:_DIFFERENCES_LISTED]
        if len(self.differences) > len(listed):
            listed.append(f"and {len(self.differences) - len(listed):,} more")
        return "\n".join(["different" if listed else "same", *(f"  {line}" for line in listed), *self.notes])


def compare(report: Path, data_folder: Path | None, plugin_folders: Sequence[Path]) -> Comparison:
    comparison = Comparison()
    stored = _open(report, comparison)
    provenance = stored["provenance"]
    files = _find_data(report, data_folder, provenance["data"], comparison)
    builder = Builder(
        Options(plugin_folders=tuple(plugin_folders)), locate=lambda name: files.get(name, Path())
    )
    try:
        fresh = json.loads(json_writer.write(_recompute(report, provenance, builder)))
    except InputError as error:
        if not comparison.differences:
            raise
        comparison.notes.append(f"The results could not be recomputed:\n{error}")
        return comparison
    then, now = ({**each["versions"], **each["plugins"]} for each in (provenance, fresh["provenance"]))
    changed = [
        f"{name} was {then[name]} and is {now.get(name)}" for name in then if then[name] != now.get(name)
    ]
    # Another release may word things differently and add values, and still be right.
    same_release = all(
        then.get(name) == now[name] for name in ("bayesreport", *fresh["provenance"]["plugins"])
    )
    old, new = (dict(paths.leaves(_compared(each, same_release))) for each in (stored, fresh))
    comparison.differences += _differences(old, new, same_release)
    what = "values, claims, findings and tables" if same_release else "values and claims"
    comparison.notes.append(
        f"Recomputed from the spec that the report carries. Compared {len(old):,} entries of its {what}, "
        f"numbers to a relative {_TOLERANCE:g}, and the SHA-256 of its data files ({len(files)})."
    )
    if report.suffix.lower() == ".pdf":
        comparison.notes.append("These are the PDF's attachments; its printed pages were not compared.")
    if changed:
        comparison.notes.append(f"Versions have changed: {'; '.join(changed)}.")
    return comparison


def _open(report: Path, comparison: Comparison) -> dict[str, Any]:
    def refusal(why: str) -> InputError:
        return InputError([Problem(why, (), f"{report}:1:1")])

    if report.suffix.lower() not in (".pdf", ".json"):
        raise refusal("verify takes the .pdf or the .json file of a report")
    try:
        carried = _attachments(report) if report.suffix.lower() == ".pdf" else None
        stored: dict[str, Any] = json.loads(report.read_bytes() if carried is None else carried[pdf.RESULTS])
        if stored["format"] > json_writer.FORMAT:
            raise refusal(f"its format, {stored['format']}, is of a later release; upgrade bayesreport")
        _check_shape(stored)
    except OSError as error:
        raise refusal(f"cannot read the report: {error.strerror}") from None
    except InputError:
        raise
    except Exception:
        raise refusal("this is not a whole report of bayesreport: it carries no spec and results") from None
    for name, content in pdf.inputs_carried(stored["provenance"]).items():
        if carried is not None and carried.get(name) != content:
            comparison.differences.append(f"the attachment {name} is not what the results were made from")
    return stored


def _check_shape(stored: dict[str, Any]) -> None:
    TypeAdapter(dict[str, dict[str, Any]]).validate_python(stored["analyses"])
    provenance = stored["provenance"]
    TypeAdapter(list[dict[str, str]]).validate_python(
        [provenance[key] for key in ("versions", "plugins", "data", "spec")]
    )
    TypeAdapter(tuple[str, list[str], Row | None]).validate_python(
        (provenance["spec"]["text"], provenance["overrides"], provenance["row"])
    )


def _attachments(report: Path) -> dict[str, bytes]:
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.ERROR)
    return {name: versions[-1] for name, versions in PdfReader(report).attachments.items()}


def _find_data(
    report: Path, folder: Path | None, hashes: Mapping[str, str], comparison: Comparison
) -> dict[str, Path]:
    """Each data file, under its path in the spec or its bare name. The one with the right hash wins."""
    root, found = folder or report.parent, {}
    for name, digest in hashes.items():
        places = [root / name, root / PureWindowsPath(name).name]
        digests = {place: _sha256(place) for place in places if place.is_file()}
        if not digests:
            message = f"the data file {name!r} is not in {root}; name its folder with --data DIR"
            raise InputError([Problem(message, (), f"{report}:1:1")])
        found[name] = max(digests, key=lambda place: digests[place] == digest)
        if digests[found[name]] != digest:
            comparison.differences.append(
                f"data file {found[name]}: its SHA-256 is not the one in the report"
            )
    return found


def _sha256(file: Path) -> str:
    with file.open("rb") as content:
        return file_digest(content, "sha256").hexdigest()


def _recompute(report: Path, provenance: dict[str, Any], builder: Builder) -> Results:
    spec, row = provenance["spec"], provenance["row"]
    draft = read(
        Source(spec["text"], Path(f"{report.name}#spec.yaml"), report.parent, ""), provenance["overrides"]
    )
    if row or not draft.has_rows:
        return builder.compute(draft, row and Row(**row))
    series = batch.plan(draft, builder)
    outcomes = (batch.attempt(job, builder, render=False)[0] for job in series.jobs)
    return series.index({outcome.name: outcome for outcome in outcomes}, builder)


def _compared(report: dict[str, Any], whole: bool) -> dict[str, Any]:
    def kept(part: dict[str, Any]) -> dict[str, Any]:
        return {
            key: value for key, value in part.items() if whole or key in ("values", "claim_holds", "built")
        }

    parts = {"": report["analyses"], "report ": report.get("reports", {})}
    entries = {prefix + name: kept(part) for prefix, named in parts.items() for name, part in named.items()}
    return {"report title": report.get("title"), **entries} if whole else entries


def _differences(old: dict[str, Any], new: dict[str, Any], both_ways: bool) -> Iterator[str]:
    for path in sorted({**old, **new} if both_ways else old, key=lambda path: ".values." not in path):
        was, is_now = old.get(path, _NOT_THERE), new.get(path, _NOT_THERE)
        numbers = type(was) in (int, float) and type(is_now) in (int, float)
        if not (math.isclose(was, is_now, rel_tol=_TOLERANCE) if numbers else was == is_now):
            yield f"{path.replace('.values.', '.', 1)}: the report has {was!r}; recomputed, it is {is_now!r}"
