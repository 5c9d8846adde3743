import csv
import io
import os
import random
import threading

import pytest

from fastsum.errors import InputError
from fastsum.read import read_live

TIME = "2024-03-16 19:55:04"
TEXTS = ["Très élégant ⚽", 'She said, "no"\nand scored', "café; olé | 2-1", '"Offside" my foot', "señor árbitro"]


def written(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def clean(**dialect):
    return written([["id", "Created At", "TEXT"], *([i, TIME, text] for i, text in enumerate(TEXTS))], **dialect)


@pytest.mark.parametrize(
    "content",
    [
        *(clean(delimiter=separator) for separator in ",;\t|"),
        *(clean(lineterminator=end, quoting=csv.QUOTE_ALL) for end in ("\n", "\r")),
        *(clean().encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-32")),
        clean(doublequote=False, escapechar="\\", quoting=csv.QUOTE_ALL),
        clean().rstrip(),
        f"Match report,,\nExported,{TIME},\n,,\n" + clean() + ",,\n\n",
        "sep=;\n" + clean(delimiter=";"),
        written([i, TIME, text] for i, text in enumerate(TEXTS)),
        written([["", "when", "said"], *([i, TIME, text] for i, text in enumerate(TEXTS))]),
        written([["time", "text"], *([i, TIME, text] for i, text in enumerate(TEXTS))]),
        written([["time", "text"], *([TIME, text, ""] for text in TEXTS)]),
        written([["time", "text", "note"], [TIME, TEXTS[0], "x"], *([TIME, text] for text in TEXTS[1:])]),
        "time, text\n" + "".join(f"{TIME}, " + written([[text]]) for text in TEXTS),
    ],
    ids=lambda content: repr(content[:24]),
)
def test_tables_as_people_save_them(read, content):
    result = read(content)
    assert (result.texts, result.times, result.skipped) == (TEXTS, [TIME] * 5, {})


def test_the_notice_names_the_columns(read):
    assert 'time from "Created At" (no zone given, so UTC), text from "TEXT"' in read(clean()).said


def test_joined_files_repeat_their_header(read):
    result = read(clean() * 2)
    assert (result.texts, result.skipped) == (TEXTS * 2, {})


def test_other_encodings_need_the_option(read):
    content = clean().replace(" ⚽", "").encode("cp1252")
    with pytest.raises(InputError, match="--encoding"):
        read(content)
    assert read(content, encoding="cp1252").texts[2] == TEXTS[2]


def test_columns_are_found_by_name_and_content(read):
    result = read(
        f"user_created,user_description,likes,when,said\n2011-01-01 00:00:00,I like a lot of things,3,{TIME},nice one\n"
    )
    assert (result.times, result.texts) == ([TIME], ["nice one"])


@pytest.mark.parametrize(
    ("content", "option", "choice"),
    [
        (f"start,end,text\n{TIME},2024-03-17 10:00:00,a goal\n", "time_column", "start"),
        (f"time,text,body\n{TIME},a goal,another thing\n", "text_column", "TEXT"),
    ],
)
def test_equally_likely_columns_are_the_users_choice(read, content, option, choice):
    with pytest.raises(InputError, match=f"ambiguous.*--{option.replace('_', '-')}"):
        read(content)
    result = read(content, **{option: choice})
    assert (result.times, result.texts) == ([TIME], ["a goal"])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("time,text\n", "empty"),
        ("user,text\nann,hello there\n", "no time column"),
        (f"time,likes\n{TIME},3\n", "no text column"),
        ("1769090022713926667\n1769090304390834665\n", "hydrate"),
        (f"tweet_id,date\n1769090022713926667,{TIME}\n", "hydrate"),
        ("Dear diary\nnothing happened\n", "no table"),
        (bytes(range(256)) * 9, "posts|encoding"),
        (f"time,text\n{TIME},fine\n" + "soon,not fine\n" * 3, "most rows are unreadable"),
    ],
)
def test_refusals(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


@pytest.mark.parametrize(
    ("ids", "expected"),
    [
        (["9007199254740993", "'9007199254740995"], ["9007199254740993", "9007199254740995"]),
        (["1.76909E+18", "1.7690900227139267e+18"], [None, None]),
        (["1769090022713920000", "1769090304390830000"], [None, None]),
        (["12_0"] * 5, [None] * 5),
        (["7.0", ""], ["7", None]),
    ],
)
def test_ids_are_exact_or_absent(read, ids, expected):
    assert (
        read("id,time,text\n" + "".join(f"{id_},{TIME},post {i}\n" for i, id_ in enumerate(ids))).column("id")
        == expected
    )


def test_flags_come_from_columns_or_else_from_the_text(read):
    marked = read(f"time,text,is_retweet,in_reply_to\n{TIME},@ann hi,FALSE,\n{TIME},yes,True,1.7e18\n")
    assert (marked.column("repost"), marked.column("reply")) == ([False, True], [False, True])
    bare = read(f"time,text,retweet\n{TIME},@ann hi,12\n{TIME},RT @ann: yes,0\n{TIME},@ the ground,3\n")
    assert (bare.column("repost"), bare.column("reply")) == ([False, True, False], [True, False, False])


def test_a_table_that_quotes_nothing(read):
    texts = ['"Offside" my foot', '"never closed', "plain", 'six foot 2"']
    assert read("time\ttext\n" + "".join(f"{TIME}\t{text}\n" for text in texts)).texts == texts


@pytest.mark.parametrize("order", [("id", "time", "text", "bio"), ("text", "bio", "time"), ("time", "bio", "text")])
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_an_unclosed_quote_costs_only_its_row(read, small_blocks, order, quoting):
    chance = random.Random(1)
    lines, kept, cut = [written([order])], [], []
    for i in range(600):
        post = {"id": i, "time": TIME, "text": f"{chance.choice(TEXTS)} {i}", "bio": chance.choice(["fan", "a,\nb"])}
        if i % 97 in (50, 51) or i == 599:
            post[chance.choice(["text", "bio"])] = "cut, HERE"
            line = written([[post[name].replace("\n", " ") if name != "id" else i for name in order]], quoting=quoting)
            lines.append(line.partition("HERE")[0] + "\n")
            cut.append("".join(lines).count("\n"))
        else:
            lines.append(written([[post[name] for name in order]], quoting=quoting))
            kept.append(post["text"])
    result = read("".join(lines))
    assert result.texts == kept
    assert result.skipped == {"unreadable": len(cut)}
    assert f"first at line {cut[0]}" in result.said


def test_invalid_utf8_costs_only_its_row(read):
    result = read(clean().encode().replace("ñ".encode(), b"\xf1"))
    assert (result.texts, result.skipped) == (TEXTS[:4], {"unreadable": 1})


@pytest.mark.parametrize("seed", range(40))
def test_a_valid_file_reads_as_the_standard_library_reads_it(read, monkeypatch, tmp_path, seed):
    chance = random.Random(seed)
    end, order = chance.choice(["\n", "\r\n", "\r", "\r\r\n"]), chance.sample(["time", "text", "bio", "n"], 4)
    pieces = [
        "goal",
        " ",
        ",",
        '"',
        '""',
        "\n",
        "\r\n",
        "\r",
        "é",
        "\\",
        "6' Orlo, 1-0",
        f"\n{TIME},x,y,z\n",
        ";",
        "\t",
    ]

    def cell(text):
        needs_quotes = text.startswith('"') or any(special in text for special in ",\r\n")
        return '"' + text.replace('"', '""') + '"' if needs_quotes or chance.random() < 0.3 else text

    def row(i):
        some = ["".join(chance.choices(pieces, k=chance.choice([0, 0, 1, 6]))) for _ in range(2)]
        cells = {"time": TIME, "text": f"{some[0]}post {i}{chance.choice(pieces)}", "bio": some[1], "n": str(i)}
        return ",".join(cell(cells[name]) for name in order)

    content = end.join([",".join(order), *map(row, range(150))]) + chance.choice(["", end])
    expected = [row["text"] for row in csv.DictReader(io.StringIO(content, newline=""), strict=True)]
    monkeypatch.setattr("fastsum.read.sources.blocks.BLOCK_BYTES", chance.choice([700, 1111, 3000, 100_000]))
    monkeypatch.setattr("fastsum.read.formats.csv_rows._SLOW_BYTES", chance.choice([1, 300, 100_000]))
    results = [read(content)]
    if seed < 6 and hasattr(os, "mkfifo"):
        os.mkfifo(pipe := tmp_path / "pipe")
        threading.Thread(target=pipe.write_bytes, args=[content.encode()]).start()
        results.append(read(pipe, **{"reader": read_live} if seed % 2 else {}))
    for result in results:
        assert (result.column("text"), result.skipped) == (expected, {})


def test_rows_that_end_twice_are_read_by_arrow(read, monkeypatch):
    monkeypatch.delattr("fastsum.read.formats.csv_rows.CsvReader._by_python")
    rows = ["time,text", *[f'{TIME},"a goal\r\nat {TIME}"'] * 30, ""]
    assert read("\r\r\n".join(rows)).texts == [f"a goal\nat {TIME}"] * 30


@pytest.mark.parametrize("strays", [('he is 6" tall', '"'), ('"', 'he is 6" tall'), ('"never closed', "plain")])
def test_stray_quotes_cost_at_most_their_own_rows(read, strays):
    texts = [f'"post, {i}"' for i in range(40)]
    texts[5], texts[20] = strays
    result = read("time,text\n" + "".join(f"{TIME},{text}\n" for text in texts))
    assert [text for text in result.texts if "post" in text] == [f"post, {i}" for i in range(40) if i not in (5, 20)]
    assert (len(result.texts), result.skipped) == (39, {"unreadable": 1})
