"""Detectors: a slice of time in, the events in it out."""
