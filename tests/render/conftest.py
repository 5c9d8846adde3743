from tests.render.browsing import browse, browser  # noqa: F401
from tests.summary.samples import replay, saved, saying, season, story, summary  # noqa: F401
