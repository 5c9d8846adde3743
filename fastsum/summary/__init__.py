"""What a run gives back: the types, their JSON, anonymizing and editing."""

from fastsum.summary.parts import FORMAT_VERSION, Burst, Counts, Edit, Moment, Sentence, Stretch
from fastsum.summary.whole import Summary

__all__ = ["FORMAT_VERSION", "Burst", "Counts", "Edit", "Moment", "Sentence", "Stretch", "Summary"]
