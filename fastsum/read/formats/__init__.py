"""From the bytes of each format, or from objects in memory, to chunks of columns."""
