"""Which columns hold which part of a post, and what their values mean."""
