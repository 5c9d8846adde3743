"""Where bytes come from: paths, folders, archives, compression and pipes."""
