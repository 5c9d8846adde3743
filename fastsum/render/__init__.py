"""A summary as text, Markdown, JSON, CSV, a web page or a picture."""
