import bz2
import errno
import gzip
import io
import json
import lzma
import subprocess
import sys
import tarfile
import zipfile

import pyarrow as pa
import pyarrow.feather
import pyarrow.parquet
import pytest

from fastsum import simulate
from fastsum.cli.main import main
from fastsum.errors import InputError
from fastsum.read import ReadLog, ReadOptions, expand, plain_text, read_posts
from fastsum.read.formats.json.fields import query

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

TEXTS = [f"post number {i * 7919 % 10007}" for i in range(20_000)]
CSV = ("time,text\n" + "".join(f"1710618904,{text}\n" for text in TEXTS)).encode()
SMALL = "time,text\n1710618904,a goal\n"
TWEETS = 'window.YTD.tweets.part0 = [{"tweet": {"id_str": "1", "created_at": "1710618904", "full_text": "public"}}]'
MESSAGES = 'window.YTD.direct_messages.part0 = [{"createdAt": "1710618904", "text": "private"}]'


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def tarred(data):
    with tarfile.open(fileobj=(content := io.BytesIO()), mode="w:gz") as archive:
        entry = tarfile.TarInfo("./day/posts.csv")
        entry.size = len(data)
        archive.addfile(entry, io.BytesIO(data))
    return content.getvalue()


def columnar(write):
    write(pa.table({"time": [1710618904] * len(TEXTS), "text": TEXTS}), content := io.BytesIO())
    return content.getvalue()


def write_all(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content)
    return folder


def fastsum(*arguments, **options):
    return subprocess.run([sys.executable, "-m", "fastsum", *arguments], capture_output=True, check=True, **options)


@pytest.mark.parametrize(
    "pack",
    [
        gzip.compress,
        bz2.compress,
        lzma.compress,
        zstd.compress,
        tarred,
        lambda data: (
            b"".join(gzip.compress(data[i : i + 7]) for i in range(0, 70_000, 7)) + gzip.compress(data[70_000:])
        ),
        lambda data: zipped({"README.txt": "hello", "a.csv.gz": gzip.compress(data)}),
        lambda data: columnar(pyarrow.parquet.write_table),
        lambda data: gzip.compress(columnar(pyarrow.parquet.write_table)),
        lambda data: columnar(pyarrow.feather.write_feather),
    ],
)
def test_containers(read, pack):
    assert read(pack(CSV)).texts == TEXTS


@pytest.mark.parametrize("compress", [gzip.compress, lzma.compress, zstd.compress])
def test_a_truncated_file_keeps_its_start_and_says_so(read, compress):
    packed = compress(CSV)
    result = read(packed[: len(packed) * 2 // 3])
    assert len(result.texts) > 4000
    assert result.texts == TEXTS[: len(result.texts)]
    assert result.skipped == {"unreadable": 1}
    assert "cut short" in result.said


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: gzip.compress(CSV)[:12], "damaged"),
        (lambda: columnar(pyarrow.parquet.write_table)[:-9], "damaged"),
        (lambda: zipped({"a.csv": CSV})[:-30], "zip"),
        (lambda: zipped({"xl/workbook.xml": "no"}), "spreadsheet"),
        (lambda: gzip.compress(SMALL.encode() + b"a" * 40_000_000, 1), "limit"),
        (lambda: gzip.compress(SMALL.encode() + b"\n" * 2_000_000, 1), "limit"),
    ],
)
def test_refusals(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content())


def test_a_workbook_with_a_cover_sheet(read):
    def sheet(*rows):
        cells = ("".join(f'<c t="inlineStr"><is><t>{cell}</t></is></c>' for cell in row) for row in rows)
        return "<worksheet><sheetData>" + "".join(f"<row>{row}</row>" for row in cells) + "</sheetData></worksheet>"

    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    sheets = "".join(f'<sheet name="S{n}" sheetId="{n}" r:id="r{n}"/>' for n in (1, 2))
    links = "".join(f'<Relationship Id="r{n}" Type="{kind}/worksheet" Target="worksheets/{n}.xml"/>' for n in (1, 2))
    files = {
        "_rels/.rels": f'<Relationships><Relationship Id="w" Type="{kind}/officeDocument" Target="xl/workbook.xml"/>'
        "</Relationships>",
        "xl/workbook.xml": f'<workbook xmlns:r="{kind}"><sheets>{sheets}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": f"<Relationships>{links}</Relationships>",
        "xl/worksheets/1.xml": sheet(["Notes on the match"]),
        "xl/worksheets/2.xml": sheet(["Title"], ["Date", "Text"], ["2024-03-16 19:55:04", "a goal"]),
    }
    assert read(zipped(files)).texts == ["a goal"]


def test_folders_and_patterns(tmp_path):
    names = ["b/part-10.csv", "b/part-2.csv", "a.csv", "._a.csv", ".git/b.csv", "README.md", "_SUCCESS", "plot.png"]
    write_all(tmp_path, dict.fromkeys(names, SMALL))
    expected = [tmp_path / name for name in ("a.csv", "b/part-2.csv", "b/part-10.csv")]
    assert expand(tmp_path) == expand(f"{tmp_path}/**/*.csv") == expand([tmp_path, expected[0]]) == expected
    assert expand("-") == ["-"]
    with pytest.raises(InputError, match="no such file"):
        expand(tmp_path / "*.json")


def test_a_file_without_posts_does_not_spoil_a_folder(read, tmp_path):
    files = {"a.csv": SMALL, "b.csv": SMALL, "begun.json": '{"time": 17', "empty.csv": "", "teams.csv": "a,b\n1,2\n"}
    result = read(write_all(tmp_path, files))
    assert [batch.origin for batch in result.batches] == [0, 1]
    assert result.said.count("text from") == 1
    assert result.said.count("passed over") == 2


def test_only_the_tweets_of_an_account_archive_are_read(read, tmp_path):
    files = {"data/tweets.js": TWEETS, "data/direct-messages.js": MESSAGES, "assets/other.csv": SMALL}
    assert read(write_all(tmp_path / "x", files)).texts == read(zipped(files)).texts == ["public"]
    for private in (tmp_path / "x/data/direct-messages.js", MESSAGES):
        with pytest.raises(InputError, match=r"tweets\.js"):
            read(private)


def test_progress_reaches_the_total(tmp_path):
    steps = []
    write_all(tmp_path, {"a.csv": SMALL, "b.csv": SMALL})
    list(read_posts(tmp_path, ReadOptions(), ReadLog(progress=lambda *step: steps.append(step))))
    assert steps[-1] == (2 * len(SMALL), 2 * len(SMALL))


def test_plain_text():
    assert plain_text("RT @ann: a &amp;lt; b &#233;", True) == "a &lt; b é"
    assert plain_text("http://example.org/?a=1&copy=2&notes;", False) == "http://example.org/?a=1&copy=2&notes;"


def test_the_posts_command_prints_safe_json():
    text = "RT @ann: \x1b[31mgoal\x9b &amp; \u202emore"
    out = fastsum(
        "posts", "-", input=json.dumps({"id": 2**60 + 1, "time": 1710618904.25, "text": text}).encode()
    ).stdout
    assert out.isascii() and b"\x1b" not in out
    assert json.loads(out) == {
        "time": "2024-03-16T19:55:04.250+00:00",
        "text": "\x1b[31mgoal\x9b & \u202emore",
        "repost": True,
        "reply": False,
        "author": None,
        "id": str(2**60 + 1),
        "language": None,
    }


def test_a_post_in_two_files_of_an_archive_counts_once(tmp_path):
    (tmp_path / "a.zip").write_bytes(zipped({"1.csv": SMALL, "2.csv": SMALL + "1710618905,a save\n"}))
    assert len(fastsum("posts", tmp_path / "a.zip").stdout.splitlines()) == 2


def test_reading_starts_without_numba_and_never_imports_pandas(tmp_path):
    write_all(tmp_path, {"a.csv": "date,time,text\n16/03/2024,19:55,a goal\n", "tweets.js": TWEETS})
    (tmp_path / "c.parquet").write_bytes(columnar(pyarrow.parquet.write_table))
    code = """if True:
        import sys
        from fastsum.read import ReadLog, ReadOptions, read_posts
        from fastsum.read.export import json_lines
        assert "numba" not in sys.modules  # until a first block has been parsed
        for source in (sys.argv[1], ([1710618904], ["a goal"])):
            list(map(json_lines, read_posts(source, ReadOptions(timezone="Europe/Madrid"), ReadLog())))
        assert "pandas" not in sys.modules
    """
    subprocess.run([sys.executable, "-c", code, tmp_path], check=True)


def test_a_folder_passes_over_no_posts_in_silence(read, tmp_path):
    files = {name: SMALL.replace("a goal", name) for name in ("_b.csv", "a.csv", "notes.csv", ".hidden.csv")}
    files |= {"chat.log": "[2024-03-16 19:55:04] ann: chat.log\n", "notes.txt": "remember the milk", "_SUCCESS": ""}
    result = read(write_all(tmp_path, files))
    assert result.texts == ["_b.csv", "a.csv", "chat.log", "notes.csv"]
    assert [".hidden.csv" in result.said, "notes.txt" in result.said, "_SUCCESS" in result.said] == [True, True, False]


@pytest.mark.parametrize("name", ["summary.csv", "summary.json", "summary.txt"])
def test_a_summary_in_the_folder_does_not_change_the_next(tmp_path, name):
    pyarrow.parquet.write_table(simulate(3000).posts, tmp_path / "match.parquet")
    written = []
    for _ in range(2):
        assert main(["summarize", str(tmp_path), "-o", str(tmp_path / name)]) == 0
        written.append((tmp_path / name).read_bytes())
    assert written[0] == written[1]


@pytest.mark.parametrize(
    "write",
    [
        lambda posts: ("time,text\n" + "".join(f'{post["time"]},"{post["text"]}"\n' for post in posts)).encode(),
        lambda posts: gzip.compress("\n".join(map(json.dumps, posts)).encode()),
        lambda posts: json.dumps({"results": posts}, indent=1).encode(),
        lambda posts: parquet_of(posts),
    ],
)
def test_small_files_are_read_together_and_keep_their_origin(read, tmp_path, write):
    for file in range(30):
        texts = ["" if (file, i) == (17, 1) else f"{file}\n{i}" for i in range(3)]
        (tmp_path / f"part-{file}").write_bytes(write([{"time": 1710618904, "text": text} for text in texts]))
    result = read(tmp_path)
    origins = [batch.origin for batch in result.batches for _ in batch.time]
    assert origins == [int(text.split()[0]) for text in result.texts]
    assert (len(origins), result.skipped) == (89, {"no_text": 1})
    assert f"of {tmp_path / 'part-17'})" in result.said


def parquet_of(posts):
    pyarrow.parquet.write_table(pa.Table.from_pylist(posts), content := io.BytesIO())
    return content.getvalue()


def test_duckdb_has_no_folder_to_spill_into():
    assert query("SELECT current_setting('temp_directory') FROM input", one=pa.array([1])).to_pylist() == [""]


def test_a_full_temporary_folder_is_named(read, monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    content = gzip.compress(zipped({"a.csv": SMALL}))  # a zip file that cannot be read in place
    monkeypatch.setattr("shutil.copyfileobj", fail)
    with pytest.raises(InputError, match=r"No space left on device.*TMPDIR"):
        read(content)


@pytest.mark.parametrize("line", ["Mar 16 19:55:04 host poller: fetched a page", "[19:55:04] [poller] fetched a page"])
def test_a_collectors_log_does_not_spoil_a_folder(read, tmp_path, line):
    result = read(write_all(tmp_path, {"a.csv": SMALL, "run.log": f"{line}\n" * 20}))
    assert result.texts == read(SMALL).texts
    assert "passed over" in result.said
