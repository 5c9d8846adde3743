"""How long `read_posts` takes on full Twitter v1.1 tweets, against DuckDB pulling out the same fields.

    python benchmarks/nested_json.py FOLDER [TWEETS]

The default of 500,000 invented tweets takes about 1.4 GB in FOLDER.
"""

import json
import random
import time
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import click
import duckdb

from fastsum.read import ReadLog, ReadOptions, read_posts

WORDS = ("goal", "save", "what", "a", "the", "Marrowby", "corner", "never", "offside", "très", "⚽", "#final", "&amp;")
START = 1_710_618_904
ROUNDS = 3

# Declaring the fields is DuckDB's fastest way, and the only one that keeps those that first appear late.
DUCKDB_QUERY = """
SELECT strptime(created_at, '%a %b %d %H:%M:%S +0000 %Y'), id_str, "user".screen_name, lang,
       coalesce(retweeted_status.extended_tweet.full_text, retweeted_status.text, extended_tweet.full_text, text),
       retweeted_status.id IS NOT NULL, in_reply_to_status_id IS NOT NULL
FROM read_json(?, format = 'newline_delimited', columns = {
    created_at: 'VARCHAR', id_str: 'VARCHAR', text: 'VARCHAR', lang: 'VARCHAR', in_reply_to_status_id: 'BIGINT',
    "user": 'STRUCT(screen_name VARCHAR)', extended_tweet: 'STRUCT(full_text VARCHAR)',
    retweeted_status: 'STRUCT(id BIGINT, text VARCHAR, extended_tweet STRUCT(full_text VARCHAR))'
})
"""


def user(chance: random.Random) -> dict[str, Any]:
    number = chance.randrange(10**9)
    counts = ("followers", "friends", "listed", "favourites", "statuses")
    flags = ("protected", "verified", "geo_enabled", "contributors_enabled", "is_translator", "default_profile")
    colours = ("background", "link", "sidebar_border", "sidebar_fill", "text")
    images = ("background_image_url", "background_image_url_https", "image_url", "image_url_https", "banner_url")
    return {
        "id": number,
        "id_str": str(number),
        "name": f"Fan {number}",
        "screen_name": f"fan_{number}",
        "description": " ".join(chance.choices(WORDS, k=14)),
        "created_at": "Thu Dec 06 13:56:24 +0000 2018",
        **dict.fromkeys(("location", "url", "utc_offset", "time_zone", "lang", "following", "notifications")),
        **{f"{name}_count": chance.randrange(5000) for name in counts},
        **dict.fromkeys(flags, False),
        **{f"profile_{name}_color": "C0DEED" for name in colours},
        **{f"profile_{name}": f"https://images.example.org/profiles/{number}/normal.jpg" for name in images},
    }


def tweet(number: int, chance: random.Random, *, may_repost: bool = True) -> dict[str, Any]:
    second = START + number // 70
    text = " ".join(chance.choices(WORDS, k=chance.randrange(3, 30)))
    entities = {"hashtags": [{"text": "final", "indices": [0, 6]}], "urls": [], "user_mentions": [], "symbols": []}
    post = {
        "created_at": f"{datetime.fromtimestamp(second, UTC):%a %b %d %H:%M:%S +0000 %Y}",
        "id": 2**60 + number,
        "id_str": str(2**60 + number),
        "text": text[:140],
        "source": '<a href="https://example.org/download/phone" rel="nofollow">An app for a phone</a>',
        "truncated": len(text) > 140,
        **{f"in_reply_to_{name}": None for name in ("status_id", "status_id_str", "user_id", "screen_name")},
        "user": user(chance),
        **dict.fromkeys(("geo", "coordinates", "place", "contributors")),
        **{f"{name}_count": 0 for name in ("quote", "reply", "retweet", "favorite")},
        "entities": entities,
        **dict.fromkeys(("is_quote_status", "favorited", "retweeted"), False),
        "filter_level": "low",
        "lang": "en",
        "timestamp_ms": str(second * 1000),
    }
    if len(text) > 140:
        post["extended_tweet"] = {"full_text": text, "entities": entities}
    if may_repost and chance.random() < 0.4:
        post["retweeted_status"] = tweet(number // 2, chance, may_repost=False)
    return post


def best_time(count_posts: Callable[[], int], expected: int) -> float:
    times = []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        assert count_posts() == expected
        times.append(time.perf_counter() - start)
    return min(times)


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.argument("tweets", default=500_000)
def main(folder: Path, tweets: int) -> None:
    path = folder / f"tweets-{tweets}.jsonl"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        chance = random.Random(1)
        with (unfinished := path.with_suffix(".tmp")).open("w") as file:
            file.writelines(json.dumps(tweet(number, chance), separators=(",", ":")) + "\n" for number in range(tweets))
        unfinished.rename(path)
    ours = best_time(lambda: sum(len(batch.time) for batch in read_posts(path, ReadOptions(), ReadLog())), tweets)
    theirs = best_time(lambda: len(duckdb.sql(DUCKDB_QUERY, params=[str(path)]).to_arrow_table()), tweets)
    click.echo(f"{tweets:,} tweets, {path.stat().st_size / 1e9:.2f} GB, best of {ROUNDS}")
    click.echo(f"read_posts {ours:.2f} s, DuckDB {theirs:.2f} s, ratio {ours / theirs:.2f}")


if __name__ == "__main__":
    main()
