"""Why a summary has no moments."""

from collections import Counter

from fastsum.moments.stretches import FEWEST_POSTS
from fastsum.render.wording import FILTERS, count, reason
from fastsum.settings import Settings
from fastsum.summary import Counts

HARMLESS = (*FILTERS, "duplicate", "repost")  # these lose nothing that was wanted, unless they leave too few
NOTABLE_LOSS = 0.5  # of the wanted posts, a share whose loss may be why nothing was found


def why_nothing(settings: Settings, counts: Counts, unseen: Counter[str], events: int) -> str:
    """`unseen` are the dropped posts that the detector did not count, and `events` what it found in the others."""
    left = counts.read - unseen.total()
    losses = Counter({name: posts for name, posts in (+unseen).items() if name not in HARMLESS})
    if not counts.read:
        return "There were no posts."
    if events:
        untold = Counter({name: posts for name, posts in counts.dropped.items() if name not in FILTERS})
        side = " from that side" if settings.sides else ""
        advice = " Try another --language, or --language any." if untold["language"] else ""
        return f"Activity rose, but no usable post{side} tells why{_dropped(untold)}.{advice}"
    if not left and not losses and (filters := [n for n in ("keywords", "since", "until") if getattr(settings, n)]):
        return f"No post was left after filtering by {' and '.join(filters)}."
    if left < FEWEST_POSTS <= counts.read or not left:
        return f"Too few posts were left to find moments in, {left} of {counts.read:,}{_dropped(unseen)}."
    if losses.total() > NOTABLE_LOSS * (left + losses.total()):
        return f"No moment was found in the {count(left, 'post')} that could be used{_dropped(losses)}."
    if left < FEWEST_POSTS:
        few = "1 post is" if left == 1 else f"{left} posts are"
        return f"Nothing stood out: {few} too few to find moments in."
    return "Nothing stood out from the usual run of these posts."


def _dropped(posts: Counter[str]) -> str:
    reasons = [
        f"{number:,} {reason(name)}" for name, number in sorted(posts.items(), key=lambda p: (-p[1], p[0])) if number
    ]
    return f" (left out: {'; '.join(reasons)})" if reasons else ""
