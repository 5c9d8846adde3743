"""Files, pipes and data frames in; batches of posts out."""

from fastsum.read.batch import Batch, ReadLog, ReadOptions
from fastsum.read.display import permalink, plain_text
from fastsum.read.live import read_live
from fastsum.read.posts import read_posts
from fastsum.read.sources import expand

__all__ = ["Batch", "ReadLog", "ReadOptions", "expand", "permalink", "plain_text", "read_live", "read_posts"]
