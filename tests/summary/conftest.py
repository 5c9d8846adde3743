from tests.summary.samples import saved, saying, season, summary  # noqa: F401
