"""What columns are called. Names are compared in snake case; an earlier tier beats a later one."""

import re
from functools import lru_cache

Tiers = tuple[frozenset[str], ...]


def _tiers(*tiers: str) -> Tiers:
    return tuple(frozenset(tier.split()) for tier in tiers)


@lru_cache(maxsize=1 << 14)
def snake_case(name: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()))


TIME = _tiers(
    "created_utc created_at_utc timestamp_utc date_utc time_utc datetime_utc",
    "created_at created createdat created_time create_time creation_time creation_date date_created tweet_created "
    "tweet_created_at tweetcreatedts posted posted_at posted_time published published_at publishedat sent sent_at "
    "timestamp time_stamp timestamp_ms time date datetime date_time ts tweet_time tweet_date post_time post_date "
    "fecha hora datum zeit zeitstempel heure data",
)
TIME_WORDS = frozenset(
    {"time", "date", "timestamp", "datetime", "created", "posted", "published", "epoch", "utc", "at"}
)
TEXT = _tiers(
    "full_text fulltext extended_tweet_full_text raw_content text_original",
    "text tweet body content message comment tweet_text post_text comment_text message_text comment_body tweet_content "
    "texto texte mensaje comentario commentaire nachricht kommentar testo",
    "post tweets comments msg status caption contents text_display",
    "title selftext",
)
TEXT_WORDS = frozenset({"text", "tweet", "body", "content", "message", "comment"})
# A time or a text with one of these in its name is about something other than the post.
_ABOUT_OTHERS = frozenset(
    "user author account actor profile owner channel member joined join bio description location retrieved collected "  # noqa: SIM905
    "scraped fetched extracted crawled downloaded inserted indexed updated edited edit modified deleted expires until "
    "retweet retweeted quoted quote parent reply original thread game match video translated translation clean "
    "cleaned processed id ids url link name username source type count hashtags entities".split()
)
AUTHOR = _tiers(
    "screen_name screenname user_screen_name username user_username author_username handle author_handle user_handle",
    "author user author_name user_name from_user sender nick nickname author_display_name usuario autor auteur",
    "author_id user_id userid user_id_str did",
)
TWEET_ID = _tiers("tweet_id tweetid id_str status_id")
ID = (*TWEET_ID, *_tiers("comment_id message_id", "id", "post_id uri"))
LANGUAGE = _tiers("lang language tweet_language langs_0 language_code")
REPOST = _tiers(
    "is_retweet isretweet is_repost is_rt is_reblog retweeted_status_id retweeted_status retweet_id retweeted_tweet_id",
    "retweet repost rt",
)
REPLY = _tiers(
    "is_reply isreply in_reply_to_status_id in_reply_to_status_id_str in_reply_to in_reply_to_id in_reply_to_tweet_id "
    "reply_to reply_to_id reply_to_status_id reply_to_sid reply_to_message_id",
    "in_reply_to_user_id in_reply_to_screen_name parent_id",
    "reply",
)
ZONE = _tiers("timezone time_zone tz utc_offset offset")
COUNT_OR_FLAG = frozenset({"retweet", "repost", "rt", "reply"})


def tier_of(name: str, tiers: Tiers) -> int | None:
    name = snake_case(name)
    return next((rank for rank, tier in enumerate(tiers) if name in tier), None)


def is_about_others(name: str) -> bool:
    """As is the first item of a list, which on a page of results is only one of the posts."""
    return bool(_ABOUT_OTHERS & set(snake_case(name).split("_"))) or ".0." in f"{name}."


def is_known(name: str) -> bool:
    return len(name) < 40 and tier_of(name, TIME + TEXT + AUTHOR + ID) is not None
