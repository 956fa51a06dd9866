"""The zip archives in which XLSX and ODS keep their XML."""

import io
import zipfile

from bayesreport.contract.readers import DataFile
from bayesreport.data import limits
from bayesreport.data.opening import check_unpacked


def parts_of(file: DataFile) -> dict[str, bytes]:
    """The XML of an archive by name. No part is unpacked past the size that the archive states for it."""
    with zipfile.ZipFile(io.BytesIO(file.content)) as archive:
        wanted = [part for part in archive.infolist() if part.filename.lower().endswith((".xml", ".rels"))]
        check_unpacked(file, sum(part.file_size for part in wanted))
        return {part.filename.replace("\\", "/"): archive.open(part).read(part.file_size) for part in wanted}


def check_area(file: DataFile, sheet: str, rows: int, columns: int) -> None:
    if rows * columns > limits.SHEET_CELLS or rows > limits.ROWS:
        raise file.refusal(
            f"sheet {sheet!r} spans {rows:,} rows and {columns:,} columns, past the limit of "
            f"{limits.SHEET_CELLS:,} cells; delete any stray cell, or save the table as CSV"
        )
