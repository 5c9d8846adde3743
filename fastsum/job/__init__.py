"""Runs the stages in order: offline, live or on a cluster."""
