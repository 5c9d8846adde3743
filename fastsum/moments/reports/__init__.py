"""The posts that report a moment, and their best passages: evidence for the detector, and material for a ranker."""
