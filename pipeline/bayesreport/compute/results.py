"""What a run gives back: the values, verdicts and blocks of every analysis."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

from bayesreport.base import paths
from bayesreport.base.errors import KeyPath, PluginError
from bayesreport.base.processes import WorkerDied
from bayesreport.compute.conclusions import Conclusion
from bayesreport.compute.outcomes import Outcome
from bayesreport.compute.verdicts import JudgedClaim, Judgement, Verdict, overall
from bayesreport.contract.blocks import Block, Table
from bayesreport.contract.checks import Check
from bayesreport.spec.parsing import Spec
from bayesreport.text.language import Language, current, speaking
from bayesreport.text.messages import Text, sentences

T = TypeVar("T")


@dataclass(frozen=True, repr=False)
class AnalysisResult:
    """One analysis. `result["posterior.mean"]` is the value at that path."""

    id: str
    plugin: str
    title: str
    values: dict[str, Any]
    judgement: Judgement
    conclusion: Conclusion
    findings: list[str]
    """What page one says, the answer first."""
    blocks: Sequence[Block] = ()
    about: str | None = None
    """The ID of the analysis that this one studies, if any."""
    text: Text | None = None
    rationale: Text | None = None
    at: KeyPath = ()
    sources: Sequence[str] = ()
    """The IDs of the analyses that it looks up, directly or through others."""
    extra_files: Callable[[], Mapping[str, bytes]] = dict
    monte_carlo_error: Callable[[str], float] | None = None
    """Given if it draws at random, or builds on an analysis that does. It is 0 where it is not known."""

    def guarded(self, work: Callable[..., T], *arguments: Any) -> T:
        """Call work on its blocks, so that a failure names its plugin."""
        try:
            return work(*arguments)
        except (PluginError, WorkerDied):
            raise
        except Exception as error:
            raise PluginError.within(self.plugin, self.id, error) from error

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
    bibliography: bytes | None = None
    """The content of the spec's BibTeX file."""
    files: Sequence[Path] = ()
    """What `build` wrote."""
    reports: Mapping[str, Outcome] = field(default_factory=dict)
    """Under `for_each`, the report of each row."""
    notices: Sequence[Text] = ()
    """What page one says of the report as a whole: its plan, and its overrides."""
    language: Language = field(default_factory=current)
    as_html: Callable[["Results"], str] | None = None

    @property
    def has_typed_text(self) -> bool:
        """Whether the spec has Markdown, a logo or a bibliography."""
        typed = (analysis.text or analysis.rationale for analysis in self.analyses.values())
        return bool(self.summary or self.spec.keys.logo or self.spec.keys.bibliography or any(typed))

    def __getitem__(self, path: str) -> Any:
        return paths.look_up({name: analysis.values for name, analysis in self.analyses.items()}, path)

    def __repr__(self) -> str:
        return "\n  ".join([f"Results of {self.title!r}", *map(repr, self.analyses.values())])

    def _repr_html_(self) -> str | None:
        return self.as_html(self) if self.as_html else None

    def outcome(self, name: str) -> Outcome:
        with speaking(self.language):
            return self._outcome(name)

    def _outcome(self, name: str) -> Outcome:
        analyses = self.analyses.values()
        judged = [analysis for analysis in analyses if analysis.verdicts]
        rulings = [claim for analysis in judged for claim in analysis.verdicts]
        verdict = overall(rulings)
        told = [analysis.conclusion for analysis in analyses if analysis.verdicts or not analysis.about]
        briefs = [str(sentences(each.answer, each.deciding)) for each in told]
        answers = {analysis.conclusion.typed_answer for analysis in judged if analysis.verdict == verdict}
        return Outcome(
            name,
            findings=[brief for brief in briefs if brief] or [self.title],
            verdict=verdict,
            typed_answer=answers.pop() if len(answers) == 1 else None,
            rulings=[replace(claim, value=None) for claim in rulings],
            objections=[
                f"the claim {'fails' if claim.verdict == 'fails' else 'cannot be judged'} in {analysis.id}: "
                f"{claim.claim} ({claim.sentence if claim.verdict == 'fails' else analysis.findings[0]})"
                for analysis in judged
                for claim in analysis.verdicts
                if not claim.holds
            ],
            remarks=[str(remark) for each in told for remark in each.remarks],
            is_index=bool(self.reports),
        )
