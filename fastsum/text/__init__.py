"""Posts' text as integer arrays, and what is known of each word."""
