"""Saving what was read as one Parquet file, sorted by time in the store's bounded memory."""

from collections.abc import Iterable
from itertools import pairwise
from typing import IO

import numpy as np

from fastsum.clock import MINUTE
from fastsum.job.intake import gathered
from fastsum.read import Batch, ReadLog
from fastsum.read.export import ROW_GROUP_POSTS, write_parquet
from fastsum.store import Store
from fastsum.store.duplicates import mark_duplicates
from fastsum.store.runs import Run


def save_posts(batches: Iterable[Batch], log: ReadLog, file: IO[bytes]) -> int:
    with Store() as store:
        for batch in gathered(batches):
            store.add(Run(batch))
            store.count_withheld(batch.withheld)
        mark_duplicates(store)
        log.skipped += store.dropped
        minutes, groups = store.census.minutes, np.cumsum(store.census.posts) // ROW_GROUP_POSTS
        edges = [*(minutes[np.unique(groups, return_index=True)[1]] * MINUTE).tolist(), np.inf]
        periods = ([some.batch() for some in store.between(start, end)] for start, end in pairwise(edges))
        return write_parquet(filter(None, periods), file, log, store.withheld.tolist())
