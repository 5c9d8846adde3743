"""The report: the page saved as one file, which needs nothing but itself."""

from dataclasses import replace
from datetime import tzinfo

from fastsum.render.page.html import whole_page
from fastsum.render.page.view import view_of
from fastsum.render.times import Times
from fastsum.summary import Summary

LARGEST_PAGE = 1_950_000  # bytes


def render(summary: Summary, zone: tzinfo) -> bytes:
    """A page that would be too large loses further posts first, then its weakest moments, and says so."""
    view = view_of(summary, Times(zone, summary.offsets), "report")
    for most_posts in (None, 2, 0):
        view = replace(view, most_posts=most_posts)
        if len(page := whole_page(view)) <= LARGEST_PAGE:
            return page
    while len(page) > LARGEST_PAGE and (shown := len(view.summary.moments)) > 1:
        fewer = summary.strongest(int(shown * 0.95 * LARGEST_PAGE / len(page)) or 1)
        view = replace(view, summary=fewer, found=len(summary.moments))
        page = whole_page(view)
    return page
