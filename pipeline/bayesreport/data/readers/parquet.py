"""Parquet files."""

import io

import polars as pl

from bayesreport.contract.readers import DataFile
from bayesreport.data.raw import check_size


def read(file: DataFile) -> pl.DataFrame:
    try:
        table = pl.scan_parquet(io.BytesIO(file.content))
        # The size is in the file's footer, so a table that is too large is never unpacked.
        check_size(file.path, table.select(pl.len()).collect().item(), len(table.collect_schema()))
        return table.collect()
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError):
        raise file.refusal("the Parquet file is damaged or cut short; write it again") from None
