"""Posts that were read and indexed once, to be asked many questions."""

from fastsum.job.archive.questions import Archive, Page, Volume

__all__ = ["Archive", "Page", "Volume"]
