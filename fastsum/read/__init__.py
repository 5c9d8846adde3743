"""Files, pipes and data frames in; batches of posts out.

`sources` gives files, `formats` parses each into chunks of columns, `schema` says what the columns mean, and
`assemble` makes a batch of each chunk.
"""

from fastsum.read.batch import Batch, ReadLog, ReadOptions
from fastsum.read.display import permalink, plain_text
from fastsum.read.live import read_live
from fastsum.read.posts import read_posts
from fastsum.read.problems import NoPostsError
from fastsum.read.sources.paths import expand

__all__ = [
    "Batch", "NoPostsError", "ReadLog", "ReadOptions", "expand", "permalink", "plain_text", "read_live", "read_posts",
]  # fmt: skip
