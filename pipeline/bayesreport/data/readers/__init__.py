"""The built-in readers, as entry points name them. Each imports its library when it first reads a file."""

import pkgutil
from typing import Any

from bayesreport.contract.hooks import hookimpl
from bayesreport.contract.readers import Reader


class _Plugin:
    def __init__(self, name: str, function: str, *suffixes: str, **keys: Any) -> None:
        self._reader = Reader(
            name, lambda file: pkgutil.resolve_name(f"{__name__}.{function}")(file), suffixes, **keys
        )

    @hookimpl
    def bayesreport_reader(self) -> Reader:
        return self._reader


CSV = _Plugin("csv", "delimited:DelimitedText", ".csv", ".tsv", ".txt", fallback=True)
# An object, or an array of them, in UTF-8 or in the UTF-16 that PowerShell writes.
_JSON = rb'(?:\xef\xbb\xbf|\xff\xfe)?[\s\0]*(?:\[[\s\0]*)?\{[\s\0]*"'
JSONL = _Plugin("jsonl", "json_lines:read", ".jsonl", ".ndjson", ".json", signature=_JSON)
ODS = _Plugin("ods", "ods:read", ".ods", signature=rb"PK\x03\x04.{26}mimetype")
PARQUET = _Plugin("parquet", "parquet:read", ".parquet", signature=rb"PAR1\x15")
XLS = _Plugin("xls", "xls:read", ".xls", signature=rb"\xd0\xcf\x11\xe0")
XLSX = _Plugin("xlsx", "xlsx:read", ".xlsx", ".xlsm", signature=rb"PK\x03\x04(?!.{26}mimetype)")
