"""What every simulator gives: posts, and the list of what happened in them."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.csv

from fastsum.errors import InputError

START = datetime(2025, 5, 17, 18, 50, tzinfo=UTC)


@dataclass(frozen=True)
class Simulation:
    kind: str
    posts: pa.Table  # id, created_at, author, text
    events: list[dict[str, Any]]  # as in an events file

    def save(self, folder: Path) -> None:
        names = f"{self.kind}.csv", f"{self.kind}.events.json", "recap.txt"
        files = posts, events, recap = [folder / name for name in names]
        if taken := [file for file in files if file.exists()]:
            raise InputError(f"{taken[0]} exists already: remove it, or name another folder")
        folder.mkdir(parents=True, exist_ok=True)
        pyarrow.csv.write_csv(self.posts, posts)
        events.write_text(json.dumps({"events": self.events}, indent=1), encoding="utf-8")
        recap.write_text("".join(event["label"] + "\n" for event in self.events), encoding="utf-8")
