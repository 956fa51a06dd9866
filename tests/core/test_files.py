import os
import stat
from pathlib import Path

import pytest
from PIL import Image

import bayesreport
from bayesreport.building import files
from bayesreport.document.images import Images


@pytest.mark.skipif(os.name == "nt", reason="POSIX modes")
def test_a_rebuild_keeps_a_files_mode(desk):
    file = desk.write("a.json", "old")
    file.chmod(0o600)
    files.write_all({file: b"new"})
    assert (file.read_bytes(), stat.S_IMODE(file.stat().st_mode)) == (b"new", 0o600)


def test_an_interrupt_between_renames_leaves_only_new_files(desk, monkeypatch):
    paths = [desk.write(f"out/{name}", "old") for name in "abc"]
    rename, renamed = os.replace, []

    def interrupted(source, target):
        rename(source, target)
        renamed.append(target)
        if len(renamed) == 1:
            raise KeyboardInterrupt

    monkeypatch.setattr(os, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        files.write_all(dict.fromkeys(paths, b"new"))
    assert [file.read_text() for file in sorted(Path("out").iterdir())] == ["new"] * 3


def test_a_drive_that_numbers_no_files_can_be_rebuilt_on(desk, monkeypatch):
    real = Path.stat
    monkeypatch.setattr(
        Path, "stat", lambda *a, **k: os.stat_result((real(*a, **k)[0], 0, *real(*a, **k)[2:]))
    )
    protected = files.Protected()
    protected.add([desk.write("s.yaml", "")])
    assert Path("s.yaml") in protected
    assert desk.write("s.json", "") not in protected


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp"])
def test_an_image_is_upright_and_loses_its_metadata(desk, suffix):
    exif = Image.Exif()
    exif[0x013B], exif[0x0112] = "Photographer", 6
    Image.new("RGB", (40, 20), "red").save(f"a.{suffix}", exif=exif, comment="Photographer")
    assert b"Photographer" in Path(f"a.{suffix}").read_bytes()
    Path("out").write_bytes(content := Images(Path).read(f"a.{suffix}").content)
    assert b"Photographer" not in content
    assert Image.open("out").size == (20, 40)


def test_an_svg_loses_what_its_editor_kept(desk):
    desk.write(
        "a.svg",
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:e="urn:editor" e:folder="secret">'
        '<metadata>secret</metadata><e:view name="secret"/><circle r="4"/></svg>',
    )
    content = Images(Path).read("a.svg").content
    assert b"secret" not in content
    assert b'<circle r="4"' in content


def test_a_plugins_own_file_is_written_beside_the_report_and_not_carried(desk):
    code = Path("mine/echo.py").read_text()
    desk.write(
        "mine/echo.py", code.replace("}, blocks)", '}, blocks, files=lambda: {"rows.csv": b"private"})')
    )
    written = bayesreport.build(desk.echo(), formats="json", plugins_dir="mine").files
    assert {file.name: b"private" in file.read_bytes() for file in written} == {
        "report.json": False,
        "report.e.rows.csv": True,
    }
