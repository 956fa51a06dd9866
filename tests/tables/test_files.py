import hashlib
import os
import subprocess
import sys

import pytest

from bayesreport import TableSource
from bayesreport.data import limits
from bayesreport.data.files import DataFiles
from bayesreport.spec.plugins import Plugins


def test_a_file_is_read_once_and_its_hash_recorded_each_time(tmp_path):
    content = b"lot,x\nA,1\nB,2\n"
    (tmp_path / "a.csv").write_bytes(content)
    files = DataFiles(tmp_path.joinpath, Plugins().readers())
    first = files.rows(TableSource(file="a.csv"), ())
    (tmp_path / "a.csv").unlink()
    files.hashes.clear()
    assert files.rows(TableSource(file="a.csv"), ()) is first
    assert files.hashes == {"a.csv": hashlib.sha256(content).hexdigest()}
    assert len(files.rows(TableSource(file="a.csv", where={"lot": "B"}), ())) == 1
    assert first.numbers(["x"], ()) is first.numbers(["x"], ())
    assert not first.numbers(["x"], ()).flags.writeable


def test_the_account_names_no_folder(tmp_path):
    (tmp_path / "a.csv").write_text("x\n1\n")
    rows = DataFiles(tmp_path.joinpath, Plugins().readers()).rows(
        TableSource(file=str(tmp_path / "a.csv")), ()
    )
    assert str(rows.account({})) == "The data come from a.csv. Its one row was used."


@pytest.mark.parametrize(
    ("file", "words"),
    [
        ("date.csv", "did you mean 'data.csv'"),
        ("absent/a.csv", "there is no file"),
        (".", "folder"),
        ("file://data.csv", "address"),
        ("a\0.csv", "cannot be the name"),
        ("a" * 5000, "cannot read"),
    ],
    ids=range(6),
)
def test_only_a_file_that_exists_is_read(file, words, read, refused):
    message = refused(read, "x\n1\n", file=file)
    assert message.startswith("data.file: ")
    assert words in message


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such pipes")
def test_a_pipe_is_refused_without_waiting(tmp_path, read, refused):
    os.mkfifo(tmp_path / "pipe.csv")
    assert "pipe or device" in refused(read, "", file="pipe.csv")


@pytest.mark.parametrize("limit", ["FILE_BYTES", "COLUMNS", "ROWS", "CELLS"])
@pytest.mark.parametrize("cell", ["1", '1"'])
def test_sizes_have_limits(limit, cell, read, refused, monkeypatch):
    monkeypatch.setattr(limits, limit, 3)
    assert "limit of 3" in refused(read, "a,b,c,d\n" + f"{cell},2,3,4\n" * 4)


def test_nothing_heavy_is_imported_until_a_file_is_read():
    code = (
        "import sys, bayesreport.data.files, bayesreport.data.readers;"
        "assert not {'numpy', 'polars', 'python_calamine', 'xlrd'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
