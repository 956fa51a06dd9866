"""What the terminal says after a build: the answers, the files, and what went wrong."""

from collections import Counter
from collections.abc import Sequence

import click

from bayesreport.compute.outcomes import Outcome

_LISTED = 12
_VERDICTS = {"holds": "Holds", "fails": "Does not hold", "undecided": "Cannot be judged", None: "No claim"}


def tell(outcomes: Sequence[Outcome], require_claims: bool) -> int:
    """Returns the exit status."""
    reports = [outcome for outcome in outcomes if outcome.built and not outcome.is_index]
    _tell_answers(reports)
    written = [file for outcome in outcomes for file in outcome.files]
    if len(written) > _LISTED:
        click.echo(f"Wrote {len(written):,} files, ending with:")
        written = written[-3:]
    for file in written:
        click.echo(file)
    status = tell_problems(outcomes)
    unmet = [outcome for outcome in reports if require_claims and not outcome.claim_holds]
    for outcome in unmet:
        for objection in outcome.objections or ["--require-claims was given, and the spec has no claim"]:
            click.echo(f"{outcome.name}: {objection}", err=True)
    return status or (3 if unmet else 0)


def _tell_answers(reports: Sequence[Outcome]) -> None:
    """Of many, the counts, and the first few that need attention."""
    lines = [(outcome, finding) for outcome in reports for finding in outcome.findings]
    if len(reports) > _LISTED:
        counts = Counter(_VERDICTS[outcome.verdict] for outcome in reports)
        click.echo(" ".join(f"{verdict}: {count:,}." for verdict, count in counts.items()))
        lines = [(outcome, finding) for outcome, finding in lines if outcome.claim_holds is False]
    for outcome, finding in lines[:_LISTED]:
        line = f"{outcome.name}: {finding}" if len(reports) > 1 else finding
        # A name from a data file must not steer the terminal.
        click.echo("".join(character if character.isprintable() else " " for character in line))
    if len(lines) > _LISTED:
        click.echo(f"… and {len(lines) - _LISTED:,} more.")


def tell_problems(outcomes: Sequence[Outcome]) -> int:
    """Returns the lowest exit status above 0, if there is one."""
    for warning in dict.fromkeys(warning for outcome in outcomes for warning in outcome.warnings):
        click.echo(f"warning: {warning}", err=True)
    for message in dict.fromkeys(outcome.message for outcome in outcomes if outcome.exit_status):
        click.echo(message, err=True)
    return min((outcome.exit_status for outcome in outcomes if outcome.exit_status), default=0)
