"""Prints the tables of docs/performance.md.

    python benchmarks/speed.py FOLDER [SECTION...] [--runs 5]

FOLDER takes the archives, about 16 GB. Sections: expert, shapes, unlike, gil, files, again, frames, wide, live, start.
Linux only. The section gil needs py-spy.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

from measuring import FASTSUM, SHARED, alternating, archive, derived, once, seconds_with_the_gil, shaped, shared_script
from tables import print_table

METHODS = ("nichols", "bursts")
SEASON_START, MATCH_EVERY = datetime.fromtimestamp(1_400_000_400, UTC), timedelta(hours=3)  # as make_archive.py has it
UNLIKE = {
    "The season in Cyrillic letters": "cyrillic",
    "A month without a pause, with authors": "month",
    "Forum threads": "forum",
    "Japanese chats": "chat",
    "Slow stories": "stories",
}
MATCH = SHARED / "matches/football-usa-slovenia-2010.csv.gz"


def summarize(path: Path, *options: object) -> list:
    return [*FASTSUM, "summarize", path, *options]


def expert(folder: Path, runs: int) -> None:
    rows = []
    for kind in ("season.csv", "season.jsonl", "season.parquet", "dense.csv"):
        path = archive(folder / kind, *(["--dense"] if kind == "dense.csv" else []))
        commands = [shared_script(name, path) for name in ("load_only.py", "expert_script.py")]
        floor, script, *ours = alternating(commands + [summarize(path, "--method", name) for name in METHODS], runs)
        for name, cost in zip(("load_only.py", "expert_script.py", *METHODS), (floor, script, *ours), strict=True):
            ratios = f"{script.seconds / cost.seconds:.2f}x", f"{cost.seconds / floor.seconds:.1f}x"
            rows.append([kind, f"`{name}`", f"{cost.seconds:.2f}", *ratios, cost.mebibytes])
    print_table("Five million posts", ["File", "Program", "Seconds", "Script's speed", "Floor's time", "MiB"], rows)


def _parts(folder: Path) -> Path:
    for part in range(10):
        archive(folder / f"parts/{part}.csv", "--part", str(part))
    return folder / "parts"


def shapes(folder: Path, runs: int) -> None:
    inputs = {
        "A season": archive(folder / "season.csv"),
        "One huge final": archive(folder / "dense.csv", "--dense"),
        "Rows in random order": shaped(folder, "shuffled"),
        "Fifty million, in ten parts": _parts(folder),
    }
    columns = []
    for method in METHODS:
        costs = alternating([summarize(path, "--method", method) for path in inputs.values()], min(runs, 2))
        columns.append([f"{cost.seconds / costs[0].seconds:.2f}x, {cost.mebibytes} MiB" for cost in costs])
    print_table("Other shapes, against the season's time", ["CSV", *METHODS], zip(inputs, *columns, strict=True))


def unlike(folder: Path, runs: int) -> None:
    rows = []
    for name, shape in UNLIKE.items():
        path = shaped(folder, shape)
        script, ours = alternating([shared_script("expert_script.py", path), summarize(path)], min(runs, 2))
        moments = len(
            json.loads(subprocess.check_output(summarize(path, "-f", "json"), stderr=subprocess.DEVNULL))["moments"]
        )
        rows.append(
            [name, f"{moments:,}", f"{ours.seconds:.1f}", f"{script.seconds / ours.seconds:.1f}x", ours.mebibytes]
        )
    print_table("Unlike a season", ["Five million posts", "Moments", "Seconds", "Script's speed", "MiB"], rows)


def gil(folder: Path, runs: int) -> None:
    rows = []
    for method in METHODS:
        for name, path in ("Five million", archive(folder / "season.csv")), ("Fifty million", _parts(folder)):
            command = summarize(path, "--method", method)
            (cost,), held = alternating([command], 1), seconds_with_the_gil(command)
            rows.append([f"`{method}`", name, f"{cost.processor_seconds:.1f}", f"{held / cost.processor_seconds:.0%}"])
    print_table("Processor time with the GIL held", ["Method", "Posts", "Processor seconds", "Share"], rows)


def files(folder: Path, runs: int) -> None:
    load = f"t = csv.read_csv('{MATCH}', parse_options=csv.ParseOptions(newlines_in_values=True))"
    scatter = f"""if True:
        import os; os.mkdir(out); {load}
        for n, rows in enumerate(np.array_split(np.arange(len(t)), 2000)):
            csv.write_csv(t.take(rows), f'{{out}}/{{n:04}}.csv')
    """
    whole, scattered = (
        derived(folder / "match.csv", f"{load}; csv.write_csv(t, out)"),
        derived(folder / "files", scatter),
    )
    one, many = alternating([summarize(whole), summarize(scattered)], runs)

    season = archive(folder / "season.parquet")
    since, until = (SEASON_START + n * MATCH_EVERY for n in (30, 31))
    stamps = f"[('created_at', '>=', {since!r}), ('created_at', '<', {until!r})]"
    own = derived(
        folder / "own.parquet", f"import datetime; pq.write_table(pq.read_table('{season}', filters={stamps}), out)"
    )
    alone, cut = alternating([summarize(own), summarize(season, "--since", str(since), "--until", str(until))], runs)
    rows = [
        ["In 2,000 CSV files", f"{many.seconds:.2f}", f"{many.seconds / one.seconds:.2f}x"],
        [
            "From the season's Parquet, with `--since` and `--until`",
            f"{cut.seconds:.2f}",
            f"{cut.seconds / alone.seconds:.2f}x",
        ],
    ]
    print_table("One match, against its time as a file of its own", ["Input", "Seconds", "Time"], rows)


def again(folder: Path, runs: int) -> None:
    season = archive(folder / "season.csv")
    (fresh,) = alternating([summarize(season, "--keyword", "penalty")], runs)
    command = [sys.executable, Path(__file__).with_name("questions.py"), season, str(runs)]
    seconds, mebibytes = json.loads(subprocess.check_output(command))
    rows = [[name, f"{taken * 1000:,.0f}", f"{taken / fresh.seconds:.3f}x"] for name, taken in seconds.items()]
    title = f"An open archive of five million posts, in {mebibytes:,} MiB"
    print_table(title, ["Call", "Median ms", "A fresh run with one keyword"], rows)


def frames(folder: Path, runs: int) -> None:
    path = archive(folder / "season.parquet")
    floor, script = alternating([shared_script(name, path) for name in ("load_only.py", "expert_script.py")], runs)
    code = """if True:
        import gc, statistics, sys, timeit, fastsum, polars, pyarrow.parquet
        frame = (polars.read_parquet if sys.argv[2] == "Polars" else pyarrow.parquet.read_table)(sys.argv[1])
        call = lambda: fastsum.summarize(frame, method=sys.argv[3])
        print(statistics.median(timeit.repeat(call, gc.enable, repeat=int(sys.argv[4]) + 1, number=1)[1:]))
    """
    rows = []
    for kind in ("Arrow", "Polars"):
        seconds = [
            float(subprocess.check_output([sys.executable, "-c", code, path, kind, m, str(runs)])) for m in METHODS
        ]
        rows.append([kind, *(f"{s:.2f} s, {(script.seconds - floor.seconds) / s:.1f}x" for s in seconds)])
    print_table("A second call, against the script without its load", ["Frame", *METHODS], rows)


def wide(folder: Path, runs: int) -> None:
    season = archive(folder / "season.csv")
    packed = "import shutil\nwith pa.output_stream(out) as f: shutil.copyfileobj(open('season.csv', 'rb'), f, 1 << 20)"
    many = [word for n in range(999) for word in ("--keyword", f"word{n:x}y")]
    cases = {
        "Default": summarize(season),
        "`--method ltc`": summarize(season, "--method", "ltc"),
        "`--method ltc --distance manhattan`": summarize(season, "--method", "ltc", "--distance", "manhattan"),
        **{
            f"`--ranker {r}`": summarize(season, "--ranker", r)
            for r in ("hybrid-tfidf", "phrase-reinforcement", "centroid")
        },
        "`--method nichols --edge-weights all`": summarize(season, "--method", "nichols", "--edge-weights", "all"),
        "`--method nichols --cluster em`": summarize(season, "--method", "nichols", "--cluster", "em"),
        "`--terms football`": summarize(season, "--terms", "football"),
        "One `--keyword`": summarize(season, "--keyword", "worldcup"),
        "A thousand": summarize(season, "--keyword", "worldcup", *many),
        "`-f html`": summarize(season, "-f", "html"),
        "`-f csv`": summarize(season, "-f", "csv"),
        "gzip": summarize(derived(folder / "season.csv.gz", packed)),
        "zstd": summarize(derived(folder / "season.csv.zst", packed)),
        "`fastsum posts`": [*FASTSUM, "posts", season],
    }
    costs = alternating(list(cases.values()), 1)
    rows = [
        [name, f"{cost.seconds / costs[0].seconds:.2f}x", cost.mebibytes]
        for name, cost in zip(cases, costs, strict=True)
    ]
    print_table("Options and inputs, against the default's time", ["Five million posts", "Time", "MiB"], rows)


def live(folder: Path, runs: int) -> None:
    follow, rows = [*FASTSUM, "follow", "-f", "json"], []
    for name in ("season.csv", "season.jsonl", "dense.csv"):
        cost = once([*follow, "-"], archive(folder / name, *(["--dense"] if name == "dense.csv" else [])))
        rows.append([f"{name}, through a pipe", f"{5e6 / cost.seconds:,.0f}", cost.mebibytes])
    for name, posts, path in ("Ten", 1e7, _parts(folder) / "[01].csv"), ("Fifty", 5e7, _parts(folder)):
        cost = once([*follow, path])
        rows.append([f"{name} million, from files", f"{posts / cost.seconds:,.0f}", cost.mebibytes])
    print_table("Live", ["Input", "Posts a second", "MiB"], rows)


def start(folder: Path, runs: int) -> None:
    imports, match = alternating([[sys.executable, "-c", "import numba, pyarrow.csv"], summarize(MATCH)], runs)
    with tempfile.TemporaryDirectory() as empty:
        first = once(summarize(MATCH), NUMBA_CACHE_DIR=empty)
    rows = [
        ['`python -c "import numba, pyarrow.csv"`', f"{imports.seconds:.2f}", "1x"],
        ["One match of 85,675 posts", f"{match.seconds:.2f}", f"{match.seconds / imports.seconds:.1f}x"],
        ["The same, the first time: it compiles", f"{first.seconds:.1f}", ""],
    ]
    print_table("Start-up", ["Run", "Seconds", "Time"], rows)


if __name__ == "__main__":
    sections = {
        section.__name__: section for section in (expert, shapes, unlike, gil, files, again, frames, wide, live, start)
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("sections", nargs="*")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    for name in options.sections or sections:
        sections[name](options.folder.absolute(), options.runs)
