import os
import sys
from pathlib import Path

import pytest

from fastsum import InputError

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX links, modes and pipes")


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("a.txt", b"cup.csv"),
        ("a.MD", b"# cup"),
        ("a.json", b"{"),
        ("a.csv", b"\xef\xbb\xbfmoment"),
        ("a.html", b"<!doc"),
    ],
)
def test_the_extension_picks_the_format(summary, tmp_path, name, start):
    summary.save(tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)
    assert [path.name for path in tmp_path.iterdir()] == [name]


@pytest.mark.parametrize(
    ("name", "message"), [("a.pdf", "cannot tell a format"), ("no/a.txt", "no folder"), ("", "folder")]
)
def test_refusals(summary, tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        summary.save(tmp_path / name)


def test_a_failed_write_leaves_the_old_file_and_nothing_else(summary, tmp_path, monkeypatch):
    def fail(*_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "a.txt"
    path.write_text("old")
    monkeypatch.setattr(Path, "replace", fail)
    with pytest.raises(InputError, match="No space left"):
        summary.save(path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@posix
def test_links_and_modes_are_kept(summary, tmp_path):
    target, link, new = tmp_path / "target", tmp_path / "link.txt", tmp_path / "new.txt"
    target.touch()
    summary.save(new)
    assert new.stat().st_mode == target.stat().st_mode
    target.chmod(0o640)
    link.symlink_to(target)
    summary.save(link)
    assert link.is_symlink()
    assert (target.read_bytes(), target.stat().st_mode & 0o777) == (str(summary).encode(), 0o640)


@posix
def test_a_pipe_is_written_to_and_not_replaced(summary, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with os.fdopen(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        summary.save(tmp_path / "pipe")
        assert reader.read() == str(summary).encode()


@posix
def test_an_open_descriptor_is_added_to(summary, tmp_path):
    with (tmp_path / "log").open("ab", buffering=0) as log:
        log.write(b"before\n")
        summary.save(f"/dev/fd/{log.fileno()}")
    assert (tmp_path / "log").read_bytes() == b"before\n" + str(summary).encode()
