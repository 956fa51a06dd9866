"""The coin report against its peers: alone, under --watch, and in a batch."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from timing import BAYESREPORT, Bench, Command, Line, peak_megabytes, seconds

BATCH = 200


def _build(bench: Bench, *options: str) -> Command:
    return [*BAYESREPORT, "build", bench.peer("coin.yaml"), *options]


def _quarto(bench: Bench, *options: str) -> Command:
    return ["quarto", "render", bench.peer("coin.qmd", "quarto"), *options]


def _line(work: str, ours: float, peer: str, theirs: float, goal: str) -> Line:
    return Line(work, f"{ours:.2f} s", f"{peer}, {theirs:.2f} s", theirs / ours, goal)


def against_a_plain_script(bench: Bench) -> Iterator[Line]:
    ours, theirs = bench.in_turn(_build(bench), [sys.executable, bench.peer("plain_report.py"), "plain"])
    yield _line("Coin report, all formats", ours, "plain script", theirs, "3×")


def against_quarto(bench: Bench) -> Iterator[Line]:
    ours, theirs = bench.in_turn(_build(bench), _quarto(bench))
    yield _line("Coin report, all formats", ours, "Quarto", theirs, "3×")
    for name, our_format, their_format, goal in (
        ("PDF", "pdf", "typst", "2.5×"),
        ("HTML", "html", "html", "6×"),
        ("Word", "docx", "docx", "2×"),
    ):
        ours, theirs = bench.in_turn(
            _build(bench, "--format", our_format), _quarto(bench, "--to", their_format)
        )
        yield _line(f"Coin report, {name} alone", ours, "Quarto", theirs, goal)


def rebuild_under_watch(bench: Bench) -> Iterator[Line]:
    quarto, spec = _quarto(bench, "--to", "typst"), bench.peer("coin.yaml")
    text, successes = spec.read_text(), iter(list(range(1, 12)) * 100)
    command = [*BAYESREPORT, "build", spec, "--watch"]
    with subprocess.Popen(command, cwd=bench.scratch, stdout=subprocess.PIPE, text=True) as watcher:

        def wait_for_build() -> None:
            assert watcher.stdout
            next(line for line in watcher.stdout if "Watching" in line)

        def edit_and_wait() -> None:
            spec.write_text(text.replace("successes: 9", f"successes: {next(successes)}"))
            wait_for_build()

        try:
            wait_for_build()
            ours, theirs = bench.in_turn(edit_and_wait, quarto)
        finally:
            watcher.terminate()
    yield _line("Rebuild under --watch, all formats", ours, "Quarto's PDF", theirs, "3×")


def _batch(bench: Bench, rows: int) -> Command:
    table = Path(bench.scratch, f"coins-{rows}.csv")
    lines = (f"coin {row},{5 + row % 7 + row // 7},{12 + 2 * (row // 7)}\n" for row in range(rows))
    table.write_text("name,tails,tosses\n" + "".join(lines))
    data = '{successes: "{{ row.tails }}", trials: "{{ row.tosses }}"}'
    text = bench.peer("coin.yaml").read_text().replace("{successes: 9, trials: 12}", data)
    table.with_suffix(".yaml").write_text(f"{text}for_each: {{file: {table.name}, name: name}}\n")
    return [*BAYESREPORT, "build", table.with_suffix(".yaml")]


def batch_against_quarto(bench: Bench) -> Iterator[Line]:
    once = Bench(bench.scratch, bench.peers, repeats=1)
    quarto = _quarto(bench)
    (before,) = once.in_turn(quarto)
    ours = seconds(_batch(bench, BATCH), bench.scratch) / BATCH
    (after,) = once.in_turn(quarto)
    yield _line(f"Each of {BATCH} coin reports", ours, "Quarto", (before + after) / 2, "10×")


def start_up(bench: Bench) -> Iterator[Line]:
    ours, theirs = bench.in_turn([*BAYESREPORT, "--help"], [sys.executable, "-c", "import numpy"])
    yield Line("--help", f"{ours:.3f} s", f"importing NumPy, {theirs:.3f} s", theirs / ours, "1×")


def memory(bench: Bench) -> Iterator[Line]:
    yield Line(
        "Peak memory, coin report", f"{peak_megabytes(_build(bench), bench.scratch):.0f} MB", goal="350 MB"
    )
    few, many = (peak_megabytes(_batch(bench, rows), bench.scratch) for rows in (BATCH // 10, BATCH))
    yield Line(
        f"Peak memory, {BATCH} reports", f"{many:.0f} MB", f"{BATCH // 10} reports, {few:.0f} MB", goal="flat"
    )


MEASURES = [
    against_a_plain_script,
    against_quarto,
    rebuild_under_watch,
    batch_against_quarto,
    start_up,
    memory,
]
