"""The page in a browser, on this machine only: the workbench on an archive, and the view of a live run."""
