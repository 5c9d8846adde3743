"""Posts that are not people's own words: spam, copies and floods."""
