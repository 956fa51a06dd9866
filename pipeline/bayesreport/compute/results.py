"""What a run gives back: the values, verdicts and blocks of every analysis."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from bayesreport.base import paths
from bayesreport.base.errors import InputError, KeyPath, ReportError
from bayesreport.compute.conclusions import Conclusion
from bayesreport.compute.verdicts import JudgedClaim, Judgement, Verdict
from bayesreport.contract.blocks import Block, Table
from bayesreport.contract.checks import Check
from bayesreport.spec.parsing import Spec
from bayesreport.text.messages import Text

_FOLDERS = re.compile(r"(?<![\w.])(?:[A-Za-z]:)?[/\\](?:[^/\\:'\"\n]+[/\\])+")


@dataclass(frozen=True, repr=False)
class AnalysisResult:
    """One analysis. `result["posterior.mean"]` is the value at that path."""

    id: str
    plugin: str
    title: str
    values: dict[str, Any]
    judgement: Judgement
    conclusion: Conclusion
    blocks: Sequence[Block] = ()
    about: str | None = None
    """The ID of the analysis that this one studies, if any."""
    text: Text | None = None
    rationale: Text | None = None
    at: KeyPath = ()

    @property
    def verdict(self) -> Verdict | None:
        """One of "holds", "fails" or "undecided", or None if there is no claim."""
        return self.judgement.verdict

    @property
    def claim_holds(self) -> bool | None:
        """Whether the verdict is "holds", or None if there is no claim."""
        return self.verdict and self.verdict == "holds"

    @property
    def verdicts(self) -> Sequence[JudgedClaim]:
        return self.judgement.claims

    @property
    def checks(self) -> list[Check]:
        return [judged.check for judged in self.judgement.checks]

    @property
    def findings(self) -> list[str]:
        """What page one says, the answer first."""
        return [str(sentence) for sentence in self.conclusion.sentences]

    @property
    def tables(self) -> dict[str, Table]:
        return {block.name: block for block in self.blocks if isinstance(block, Table)}

    def __getitem__(self, path: str) -> Any:
        return paths.look_up(self.values, path)

    def __repr__(self) -> str:
        return f"<{self.plugin} {self.id!r}: verdict={self.verdict}, values {', '.join(self.values)}>"


@dataclass(frozen=True, repr=False)
class Results:
    """One report. `results["coin.posterior.mean"]` is the value at that path; a notebook shows the report."""

    title: str
    analyses: dict[str, AnalysisResult]
    provenance: dict[str, Any]
    spec: Spec
    subtitle: str | None = None
    summary: Text | None = None
    files: Sequence[Path] = ()
    """What `build` wrote."""
    reports: Mapping[str, "Outcome"] = field(default_factory=dict)
    """Under `for_each`, the report of each row."""

    @property
    def has_typed_text(self) -> bool:
        """Whether the spec has Markdown or a logo."""
        typed = (analysis.text or analysis.rationale for analysis in self.analyses.values())
        return bool(self.summary or self.spec.keys.logo or any(typed))

    def __getitem__(self, path: str) -> Any:
        return paths.look_up({name: analysis.values for name, analysis in self.analyses.items()}, path)

    def __repr__(self) -> str:
        return "\n  ".join([f"Results of {self.title!r}", *map(repr, self.analyses.values())])

    def _repr_html_(self) -> str:
        from bayesreport.formats.html import notebook_frame

        return notebook_frame(self)


@dataclass(frozen=True)
class Outcome:
    """How one report of many ended. It is small, and can be passed between processes."""

    name: str
    exit_status: int = 0
    message: str = ""
    reason: str = ""
    """`message` with no folders in it, for the index."""
    findings: Sequence[str] = ()
    failed_claims: Sequence[str] = ()
    claim_holds: bool | None = None
    files: Sequence[Path] = ()
    warnings: Sequence[str] = ()
    inputs: frozenset[Path] = frozenset()
    values: dict[str, dict[str, Any]] | None = None
    """The values of each analysis, by ID. Only `bayesreport.run` keeps them."""

    @property
    def built(self) -> bool:
        return bool(self.findings)

    @classmethod
    def of(cls, name: str, results: Results) -> "Outcome":
        analyses = results.analyses.values()
        verdicts = [(analysis.id, verdict) for analysis in analyses for verdict in analysis.verdicts]
        failed = [
            f"{id_}: {verdict.claim} ({verdict.sentence})" for id_, verdict in verdicts if not verdict.holds
        ]
        return cls(
            name,
            findings=[
                finding for analysis in analyses if not analysis.about for finding in analysis.findings[:1]
            ]
            or [results.title],
            failed_claims=failed,
            claim_holds=not failed if verdicts else None,
        )

    @classmethod
    def of_failure(cls, name: str, error: ReportError) -> "Outcome":
        problems = error.problems if isinstance(error, InputError) else ()
        reason = "; ".join(str(replace(problem, position=None)) for problem in problems[:3])
        return cls(name, error.exit_status, str(error), _FOLDERS.sub("", reason or str(error)))


def error_for(failures: Sequence[Outcome], lines: Iterable[str]) -> ReportError:
    """One error for several failed reports. It is bad input only if they all are."""
    kind = (
        InputError
        if all(failure.exit_status == InputError.exit_status for failure in failures)
        else ReportError
    )
    return kind("\n".join(lines))
