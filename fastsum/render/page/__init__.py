"""The web page: saved as a report, or served as the workbench."""
