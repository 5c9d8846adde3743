import pytest
from markdown_it import MarkdownIt

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def structure(markdown):
    return [token.type for block in PARSER.parse(markdown) for token in (block, *(block.children or ()))]


def test_a_moment_credits_and_links_its_sentences(summary):
    assert (
        "**19:04:10 · goal** · Okafor, goal · 410 posts · strength 6.5\n\n"
        "- Okafor heads in the corner and Harbour lead 1-0. — "
        "[quay\\_side](https://social.example/quay_side/1769000000000000001)\n"
    ) in summary.render("markdown")


@pytest.mark.parametrize(
    "text",
    [
        "<img src=x onerror=alert(1)> &amp;",
        "![a](x.png) [b](javascript:alert(1))",
        "**a** _b_ `c` ~~d~~ \\",
        "# heading #",
        "1. first",
        "- item",
        "---",
        "> quote",
    ],
)
def test_posts_stay_text(saying, text):
    markdown = saying(text).render("markdown")
    assert structure(markdown) == structure(saying("plain").render("markdown"))
    assert f"{text} — {text}" in [child.content for block in PARSER.parse(markdown) for child in block.children or ()]


def test_only_web_addresses_are_linked_and_they_cannot_end_the_link(saying):
    assert "javascript" not in saying("a", "javascript:alert(1)").render("markdown")
    assert "[a](https://a.example/%29%3Cb%3E)" in saying("a", "https://a.example/)<b>").render("markdown")
