"""One report, as each format is handed it. Its parts are made when the first format asks for them."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bayesreport.base.carried import RESULTS
from bayesreport.base.processes import Worker
from bayesreport.compute import stored
from bayesreport.compute.results import Results
from bayesreport.contract.blocks import Formula, Methods

if TYPE_CHECKING:
    from bayesreport.document.assembly import Assembly
    from bayesreport.document.model import Document
    from bayesreport.graphics.maths import Typesetter


class Report:
    """The `results`, and the `document` made from them. What is added to `warnings` reaches the user."""

    def __init__(
        self,
        results: Results,
        locate: Callable[[str], Path],
        template_folders: Sequence[Path] = (),
        worker: Worker | None = None,
        memory: dict[str, Any] | None = None,
    ) -> None:
        self.results = results
        self.template_folders = template_folders
        self.worker = worker
        self.memory = {} if memory is None else memory
        """Where a format may keep, under its own name, what the reports of one build share."""
        self.warnings: list[str] = []
        self._locate = locate

    @cached_property
    def carried(self) -> dict[str, bytes]:
        """The results and their inputs as files, which a format that can be verified must hold."""
        return {**stored.inputs(self.results.provenance), RESULTS: stored.as_json(self.results)}

    @cached_property
    def typeset(self) -> "Typesetter":
        """With a worker, it starts on the displayed formulas while this process makes the document."""
        from bayesreport.graphics.maths import Typesetter

        blocks = [block for analysis in self.results.analyses.values() for block in analysis.blocks]
        blocks += [formula for block in blocks if isinstance(block, Methods) for formula in block.formulas]
        return Typesetter(self.worker, [block.latex for block in blocks if isinstance(block, Formula)])

    @cached_property
    def _assembly(self) -> "Assembly":
        typeset = self.typeset
        from bayesreport.document.assembly import Assembly

        return Assembly(self.results, self._locate, typeset)

    def check_text(self) -> None:
        """Raise the faults of the author's text and images, which are bad input whatever the format."""
        if self.results.has_typed_text:
            self._assembly  # noqa: B018

    @cached_property
    def document(self) -> "Document":
        return self._assembly.document()
