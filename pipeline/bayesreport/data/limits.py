"""Sizes past which a data file is refused."""

FILE_BYTES = 500_000_000
UNPACKED_BYTES = 500_000_000
COLUMNS = 16_384
ROWS = 20_000_000
CELLS = 100_000_000
SHEET_CELLS = 30_000_000
COUNT = 10**12
HEADER_ROWS = 200
"""The header is one of this many first rows that are not blank."""
