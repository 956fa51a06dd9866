"""`verify`: recompute a report from the spec that it carries, and compare."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import file_digest, sha256
from pathlib import Path, PureWindowsPath
from typing import Any

from bayesreport.base.carried import OWN_TEMPLATE, RESULTS
from bayesreport.base.errors import InputError, Problem, excerpt
from bayesreport.building import batch, differences
from bayesreport.building.builder import Builder
from bayesreport.building.options import Options
from bayesreport.building.reopening import Stored, is_earlier, reopen
from bayesreport.compute import printed, provenance, stored
from bayesreport.compute.results import Results
from bayesreport.contract.labels import covers
from bayesreport.spec.registry import Registry

_DIFFERENCES_LISTED = 20
_CHECKS_SINCE = "0.2.0"
"""From this release on, checks can withhold a verdict and the hash of a spec is sealed."""
_READING = (
    f"Since bayesreport {_CHECKS_SINCE}: totals, notes, stray labels and code pages in a data file are "
    "recognised or refused, and so is text that YAML would cut short."
)


@dataclass
class Comparison:
    differences: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        listed = self.differences[:_DIFFERENCES_LISTED]
        if len(self.differences) > len(listed):
            listed.append(f"and {len(self.differences) - len(listed):,} more")
        lines = (f"  {line}" for line in listed)
        return "\n".join(["different" if listed else "same", *lines, *dict.fromkeys(self.notes)])


def compare(file: Path, data_folder: Path | None, plugin_folders: Sequence[Path]) -> Comparison:
    comparison, found = Comparison(), dict[str, Path]()
    builder = Builder(
        Options(plugin_folders=tuple(plugin_folders)), locate=lambda name: found.get(name, Path())
    )
    try:
        report = reopen(file.name, file.read_bytes(), builder.registry)
        found |= _find_data(data_folder or file.parent, report.provenance["data"], comparison)
    except (OSError, InputError) as error:
        why = f"cannot read the report: {error.strerror}" if isinstance(error, OSError) else str(error)
        raise InputError([Problem(why, (), f"{file}:1:1")]) from None
    _compare_inputs(report, comparison)
    _compare_pages(report, comparison)
    try:
        results = _recompute(report, builder)
    except InputError as error:
        _explain_refusal(report, error, builder.registry, comparison)
    else:
        _compare_results(report, results, builder.registry, comparison)
    return comparison


def _find_data(root: Path, hashes: Mapping[str, str], comparison: Comparison) -> dict[str, Path]:
    """Each data file, under its path in the spec or its bare name. The one with the right hash wins."""
    found = {}
    for name, digest in hashes.items():
        places = [root / name, root / PureWindowsPath(name).name]
        digests = {place: _sha256(place) for place in places if place.is_file()}
        if not digests:
            raise InputError(f"the data file {name!r} is not in {root}; name its folder with --data DIR")
        found[name] = max(digests, key=lambda place: digests[place] == digest)
        if digests[found[name]] != digest:
            comparison.differences.append(
                f"data file {found[name]}: its SHA-256 is not the one in the report"
            )
    return found


def _sha256(file: Path) -> str:
    with file.open("rb") as content:
        return file_digest(content, "sha256").hexdigest()


def _predates_checks(report: Stored) -> bool:
    return is_earlier(report.provenance["versions"]["bayesreport"], _CHECKS_SINCE)


def _compare_inputs(report: Stored, comparison: Comparison) -> None:
    carried, spec = report.opened.carried, report.provenance["spec"]
    for name, content in stored.inputs(report.provenance).items() if carried.keys() != {RESULTS} else ():
        if carried.get(name) != content:
            comparison.differences.append(f"the attachment {name} is not what the results were made from")
    text, digest = spec["text"], spec["sha256"]
    if "seal" in spec or not _predates_checks(report):
        agrees = spec.get("seal") == provenance.seal(digest, text)
    else:
        saved = (
            f"{mark}{text}".replace("\n", end).encode(encoding, "replace")
            for mark in ("", "\ufeff")
            for end in ("\n", "\r\n", "\r")
            for encoding in ("utf-8", "utf-16-le", "utf-16-be", "cp1252")
        )
        agrees = any(sha256(raw).hexdigest() == digest for raw in saved)
        if not agrees and re.search(r"file|logo|~|\][(:]", text):
            comparison.notes.append(
                "The spec's hash could not be confirmed: folders may have been taken out of it."
            )
            return
    if not agrees:
        comparison.differences.append(
            "the SHA-256 of the spec is not that of the spec that the report carries"
        )


def _compare_pages(report: Stored, comparison: Comparison) -> None:
    if not report.opened.pages:
        return
    if OWN_TEMPLATE in report.opened.carried:
        comparison.notes.append(
            "Its pages were not compared, since a template of the author's leaves findings out."
        )
        return
    missing = printed.lacking(printed.of_stored(report.data), report.opened.pages())
    comparison.differences += [
        f"its pages do not print {excerpt(text)}, which its results say" for text in missing
    ]
    comparison.notes.append(
        "Compared the printed title, verdicts and findings with the results that it carries."
    )


def _recompute(report: Stored, builder: Builder) -> Results:
    draft = report.draft(builder.registry)
    if report.row or not draft.has_rows:
        return builder.compute(draft, report.row)
    series = batch.series_of(draft, builder)
    outcomes = (batch.attempt(job, builder, render=False)[0] for job in series.jobs)
    return series.index({outcome.name: outcome for outcome in outcomes}, builder)


def _versions(described: Mapping[str, Any]) -> dict[str, str]:
    return {**described["versions"], **described["plugins"]}


def _explain_refusal(report: Stored, error: InputError, registry: Registry, comparison: Comparison) -> None:
    """A report that an earlier release accepted is told apart from one that never could be built."""
    plugins = report.provenance["plugins"]
    is_ours = all(name in registry.names() for name in plugins)
    if not comparison.differences and not (is_ours and _predates_checks(report)):
        raise error
    comparison.differences += [f"it could not be recomputed: {problem}" for problem in error.problems]
    comparison.notes.append("One of these changes may lie behind that.")
    comparison.notes += [
        f"Since {name} {change.version}: {change.description}"
        for name in plugins
        for change in report.changes(name, registry)
        if change.refuses
    ]
    if _predates_checks(report):
        comparison.notes.append(_READING)
    comparison.notes += [
        f"As stored, {name} says: {' '.join(each['findings'])}"
        for name, each in report.data["analyses"].items()
    ]


def _compare_results(report: Stored, results: Results, registry: Registry, comparison: Comparison) -> None:
    fresh = json.loads(stored.as_json(results))
    then, now = _versions(report.provenance), _versions(results.provenance)
    # Another release may word things differently and add values, and still be right.
    whole = all(then.get(name) == now[name] for name in ("bayesreport", *results.provenance["plugins"]))
    count = 0
    for name, old, new in _parts(report.data, fresh, whole):
        analysis = results.analyses.get(name)
        compared = differences.compare(old, new, whole, analysis.monte_carlo_error if analysis else None)
        count += compared.count
        comparison.differences += [f"{name}.{difference}" for difference in compared.differences]
        if compared.added:
            comparison.notes.append(
                f"Values of {name} that it lacks, as a later release adds: {', '.join(compared.added)}."
            )
        if compared.redrawn:
            comparison.notes.append(
                f"The draws of {name} differ here; its numbers agree within simulation error."
            )
        if analysis:
            comparison.notes += _causes(report, analysis.plugin, compared.differences, new, registry)
    if set(report.provenance["data"]) != set(results.provenance["data"]):
        comparison.differences.append("the data files that it lists are not those that its spec reads")
    what = (
        "values, claims, findings and tables"
        if whole
        else "values and claims, but not its wording or tables,"
    )
    comparison.notes.append(
        f"Recomputed from the spec that the report carries. Compared {count:,} entries of its {what} "
        f"to a relative {differences.TOLERANCE:g}, or within Monte Carlo error where they come from draws, "
        f"and the SHA-256 of its data files ({len(report.provenance['data'])})."
    )
    if changed := [
        f"{name} was {was} and is {now.get(name)}" for name, was in then.items() if was != now.get(name)
    ]:
        comparison.notes.append(f"Versions have changed: {'; '.join(changed)}.")


def _parts(old: Mapping[str, Any], new: Mapping[str, Any], whole: bool) -> Iterator[tuple[str, Any, Any]]:
    """Each analysis and each report of an index, as stored and as recomputed."""
    if whole:
        before, after = ({key: each.get(key) for key in ("title", "notices")} for each in (old, new))
        yield "report", before, after
    for prefix, key in (("", "analyses"), ("report ", "reports")):
        before, after = old.get(key, {}), new.get(key, {})
        yield from (
            (prefix + name, before.get(name, {}), after.get(name, {})) for name in {**before, **after}
        )


def _is_of_data(difference: differences.Difference) -> bool:
    return bool({"data", "rows"} & set(difference.path.split(".")))


def _causes(
    report: Stored,
    plugin: str,
    found: Sequence[differences.Difference],
    fresh: Mapping[str, Any],
    registry: Registry,
) -> Iterator[str]:
    """The changes since the report's release that lie behind its differences."""
    if report.provenance["data"] and _predates_checks(report) and any(map(_is_of_data, found)):
        yield _READING
    for change in report.changes(plugin, registry):
        if any(covers(change.affects, each.path.removeprefix("values.")) for each in found):
            yield f"Since {plugin} {change.version}: {change.description}"
    if found and fresh["verdict"] == "undecided" and _predates_checks(report):
        yield f"Since bayesreport {_CHECKS_SINCE}: a failed check withholds the verdict."
        yield fresh["findings"][0]
