"""How one report of many ended: small, so that it can pass between processes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bayesreport.base.errors import InputError, ReportError
from bayesreport.compute.verdicts import JudgedClaim, Verdict
from bayesreport.text.messages import Text


@dataclass(frozen=True)
class Outcome:
    """How one report ended. `message` is its error, if it has one."""

    name: str
    exit_status: int = 0
    message: str = ""
    findings: Sequence[str] = ()
    """The answer and the deciding number of each analysis."""
    verdict: Verdict | None = None
    typed_answer: str | None = None
    """The verdict in the words of the spec's `answer`."""
    rulings: Sequence[JudgedClaim] = ()
    objections: Sequence[str] = ()
    """Why each claim that does not hold fails or cannot be judged."""
    remarks: Sequence[str | Text] = ()
    """What an index says of it, beside the verdict and the deciding numbers."""
    is_index: bool = False
    files: Sequence[Path] = ()
    warnings: Sequence[str] = ()
    inputs: frozenset[Path] = frozenset()
    values: dict[str, dict[str, Any]] | None = None
    """The values of each analysis, by ID. Only `bayesreport.run` keeps them."""

    @property
    def built(self) -> bool:
        return bool(self.findings)

    @property
    def claim_holds(self) -> bool | None:
        return self.verdict and self.verdict == "holds"

    @classmethod
    def of_failure(cls, name: str, error: ReportError) -> "Outcome":
        # An index is passed on, and the message may quote a cell that no report would print.
        problems = error.problems if isinstance(error, InputError) else ()
        keys = dict.fromkeys(".".join(map(str, problem.at)) for problem in problems if problem.at)
        if keys:
            remark = Text("Its input for {keys} was refused.", keys=", ".join(keys))
        else:
            remark = Text("Its input was refused." if problems else "The build failed.")
        return cls(name, error.exit_status, str(error), remarks=[remark])


def error_for(failures: Sequence[Outcome], lines: Iterable[str]) -> ReportError:
    """One error for several failed reports. It is bad input only if they all are."""
    is_input = all(failure.exit_status == InputError.exit_status for failure in failures)
    return (InputError if is_input else ReportError)("\n".join(lines))
