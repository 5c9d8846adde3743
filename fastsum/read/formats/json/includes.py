"""What Twitter keeps beside its tweets: the API's `includes`, and the long texts of an account archive."""

from contextlib import suppress
from datetime import datetime
from typing import Any


class Includes:
    def __init__(self, beside: Any) -> None:
        self._users, self._tweets = (_by_id(beside, key) for key in ("users", "tweets"))
        self._notes: dict[datetime, str] = {}  # an archive's note shares only its time with its tweet
        for entry in beside if isinstance(beside, list) else ():
            with suppress(KeyError, TypeError, ValueError):
                note = entry["noteTweet"]
                self._notes[datetime.fromisoformat(note["createdAt"]).replace(microsecond=0)] = note["core"]["text"]

    def complete(self, tweet: dict[str, Any]) -> dict[str, Any]:
        """As `twarc2 flatten` would give it."""
        tweet = tweet if self._notes else {"edit_history_tweet_ids": [tweet["id"]]} | tweet  # which marks it as a tweet
        if self._users:
            with suppress(KeyError, TypeError):
                tweet.setdefault("author", self._users[tweet["author_id"]])
        if "referenced_tweets" in tweet:
            with suppress(KeyError, TypeError):
                referenced = tweet["referenced_tweets"]
                tweet["referenced_tweets"] = [self._tweets.get(one["id"], {}) | one for one in referenced]
        if self._notes:
            with suppress(KeyError, TypeError, ValueError):
                written = datetime.strptime(tweet["created_at"], "%a %b %d %H:%M:%S %z %Y")
                if (note := self._notes[written])[:10] in tweet["full_text"] or "…" in tweet["full_text"]:
                    tweet["full_text"] = note
        return tweet


def _by_id(beside: Any, key: str) -> dict[str, Any]:
    with suppress(KeyError, TypeError):
        return {entry["id"]: entry for entry in beside[key]}
    return {}
