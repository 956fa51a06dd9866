"""Whether the pages of a report print what its results say."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from bayesreport.compute.results import Results

# Other scripts come out of a PDF in another order or as other characters, so they only part the pieces.
_OTHER_SCRIPTS = re.compile(r"[^\x00-\u052f\u1e00-\u22ff]+|\$[^$]*\$|@(?:sec|fig|tbl|eq)[-\w]+|\]\([^)]*\)")
_MEANINGFUL = re.compile(r"[^\W_]|%|(?<=\d)[.,](?=\d)|−")


def of_results(results: Results) -> list[str]:
    findings = (finding for analysis in results.analyses.values() for finding in analysis.findings)
    return [results.title, *map(str, results.notices), *findings]


def of_stored(stored: Mapping[str, Any]) -> list[str]:
    """What page one of a stored report must print."""
    said = [stored["title"], *stored.get("notices", ())]
    for analysis in stored["analyses"].values():
        said += analysis["findings"]
        if "verdict" not in analysis and analysis["claims"]:  # Release 0.1.0 printed these apart.
            verdict = "The claim holds." if analysis["claim_holds"] else "The claim does not hold."
            said += [verdict, *(claim["sentence"] for claim in analysis["claims"])]
    return said


def _bare(text: str) -> str:
    return "".join(_MEANINGFUL.findall(unicodedata.normalize("NFKC", text).casefold()))


def lacking(said: Sequence[str], pages: Iterable[str]) -> list[str]:
    """The sentences that are not on the pages, which are read only as far as it takes."""
    missing = {text: [_bare(piece) for piece in _OTHER_SCRIPTS.split(text)] for text in said}
    seen = ""
    for page in pages:
        seen += _bare(page)
        missing = {text: parts for text, parts in missing.items() if not all(part in seen for part in parts)}
        if not missing:
            break
    return list(missing)
