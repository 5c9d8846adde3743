"""A seeded simulator of posts about a match between invented teams, for the demo, the tests and benchmarks."""
