"""Holds the posts that were read, in bounded memory, and gives them back by time in one canonical order."""

from fastsum.store.duplicates import without_duplicates

__all__ = ["without_duplicates"]
