"""Where things go in a timeline or a chart, whatever the format."""
