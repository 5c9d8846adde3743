"""Holds the posts that were read, in bounded memory, and gives them back by time in one canonical order."""

from fastsum.store.duplicates import without_duplicates
from fastsum.store.store import Store

__all__ = ["Store", "without_duplicates"]
