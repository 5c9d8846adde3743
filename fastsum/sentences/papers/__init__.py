"""The two papers' rankers, and those that they compare against."""
