"""The command line: parses options, calls the API, shows progress and errors."""
