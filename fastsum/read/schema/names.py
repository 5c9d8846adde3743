"""What columns are usually called. Case and separators do not count, and an earlier tier beats a later one."""

import re
from functools import lru_cache

Tiers = tuple[re.Pattern[str], ...]


def _tiers(*tiers: str) -> Tiers:
    """Each is a list of patterns. Their underscores are only for the eye."""
    return tuple(re.compile("|".join(tier.replace("_", "").split())) for tier in tiers)


@lru_cache(maxsize=1 << 14)
def words_of(name: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W_]+", in_snake_case(name)))


def squashed(name: str) -> str:
    """The same for `user.screen_name`, `userScreenName` and `User Screen Name`."""
    return "".join(words_of(name))


@lru_cache(maxsize=1 << 12)
def in_snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()


_POST = "(tweet|post|comment|message|status)"
_WHO = (
    "(author|user|from|from_user|sender|owner|account|commenter|creator|poster|chatter|actor|(posted|created)?by)"
    "(meta|details|info|profile)?"
)
TIME = _tiers(
    "(created|created_at|timestamp|date|time|datetime)_(utc|gmt)",
    f"{_POST}?(created|posted|published|sent)(at|on|time|date|ts)? (create|creation|publish|publication)_(time|date) "
    "date_(created|posted|published) taken_at(timestamp)? 发布时间 创建时间 评论时间 投稿日時",
    f"{_POST}?(timestamp|time|date|datetime)(ms)? ts date_unixtime fecha hora datum zeit zeitstempel heure data "
    "时间 日時 дата",
)
TIME_WORDS = frozenset("time date timestamp datetime created posted published epoch unixtime utc at ts".split())  # noqa: SIM905
OFFSET = _tiers("(content|video)?_offset(time)?(s|sec|secs|seconds|ms|msec)? time_in_seconds elapsed(time)? vpos_ms")
ZONE = _tiers("timezone tz")
TEXT = _tiers(
    "full_text extended_tweet_full_text raw_content text_original",
    f"text tweet body content message comment {_POST}_(text|body|content) caption_text display_message message_runs "
    "texto texte mensaje comentario commentaire nachricht kommentar testo 微博正文 正文 内容 评论内容 本文 текст",
    "post tweets comments msg status caption contents text_display hit_sentence",
    "title selftext desc description opening_text snippet",
)
HEADING_TIER = len(TEXT) - 1  # as likely the title of a page or a video as a post
TEXT_WORDS = frozenset({"text", "tweet", "body", "content", "message", "comment"})
WARNING = _tiers("spoiler_text content_warning cw")
AUTHOR = _tiers(
    f"({_WHO})?(screen_name|username|handle|acct|login) ({_WHO})?_unique_id user_posted",
    f"{_WHO}(name)? influencer usuario autor auteur 用户昵称 用户名 昵称 作者 ユーザー名",
    f"({_WHO})?(display_name|nickname|nick) page_name extra_author_attributes_(short)?_name",
    f"{_WHO}_(id|id_str|did|channel_id) did",
)
PLAIN_NAME = _tiers("name")  # the author's, if no column says so more clearly
TWEET_ID = _tiers("tweet_id id_str status_id")
ID = (*TWEET_ID, *_tiers("comment_id message_id weibo_id", "id", "post_id uri cid"))
LINK = _tiers(f"({_POST}|twitter)?(url|link|permalink)")
LANGUAGE = _tiers(f"{_POST}?(lang|language)(code)? langs_0")
# Flags, and references to another post.
REPOST = _tiers(
    "is_(a)?(retweet|repost|rt|reblog) retweet(ed)?_(status|tweet)?_id(str)? retweeted_(status|tweet) "
    "(repost(ed)?|retweet)_(of|id|of_id|of_uri) reblog(id)? renote_id (twitter|x)_(retweet|repost)_of",
    "retweet repost rt",
)
REPLY = _tiers(
    "is_(a)?reply (in)?_reply_to_(status|tweet|message|msg|post|comment)?_(id|id_str|sid|uri)? replie[ds]_to(id)? "
    "to_(tweet_id|post_uri) (twitter|x)_reply_to reply_(comment)?_id reply_parent_(uri|msg_id) "
    "in_reply_to_user_id parent_(comment|message|tweet)?_(id|uri)?",
    "reply",
)
_REPLIES = _tiers(".*(replies|comments|children|answers|responses|(reply|comment)_list|reply_comment)")
COUNT_OR_FLAG = frozenset({"retweet", "repost", "rt", "reply"})
REPOSTED_NAME = _tiers("retweeted_(user|screen_name|username) forwarded_from repost_by_user_handle")
ANSWERED_NAME = _tiers("(in)?_reply_to_(screen_name|username|user) replied_user")
KIND = _tiers(f"{_POST}?_type event_type thread_entry_type engagement_type reference_type referenced_tweets_0_type")
_OWN = r"(?!.*(quote|repl|mention|parent))\D*"  # any wrappers, but not those of a list's item or of another post
PRIVATE = _tiers(f"({_OWN}{_WHO}|{_POST})?(is)?_(protected|private|private_account) is_(direct|dm)")
PUBLIC = _tiers(f"({_WHO}|{_POST})?_is_public public")
VISIBILITY = _tiers(f"{_OWN}(visibility|privacy)(value|status|level)? audience (subreddit|channel|chat)_type")

# A time or a text with one of these in its name is about something other than the post.
_ABOUT_OTHERS = frozenset(
    "user author account actor profile owner channel page member joined join bio biography description signature "  # noqa: SIM905
    "location retrieved collected collection scraped scrape fetched extracted crawled downloaded inserted indexed "
    "added received ingested imported exported saved seen updated edited edit modified deleted expires until "
    "retweet retweeted repost quoted quote parent reply original thread game match video translated translation clean "
    "cleaned processed id ids url link name username source type count hashtags entities has is domain "
    "keywords keyphrases phrases tags topics categories query sentiment agent".split()
)
LOG_LEVEL = re.compile(r"\b(TRACE|DEBUG|INFO|WARN|WARNING|ERROR|CRITICAL|FATAL)\b")
_WRAPPERS = re.compile(r"^((data|_source|payload|doc|fields|attributes|snippet|tweet|post|record|value|node)[./])+")


@lru_cache(maxsize=1 << 16)
def tier_of(name: str, tiers: Tiers) -> int | None:
    name = squashed(_WRAPPERS.sub("", name))
    return next((rank for rank, tier in enumerate(tiers) if tier.fullmatch(name)), None)


def is_about_others(name: str) -> bool:
    """As is the first item of a list, which on a page of results is only one of the posts."""
    return not _ABOUT_OTHERS.isdisjoint(words_of(_WRAPPERS.sub("", name))) or ".0." in f"{name}."


@lru_cache(maxsize=1 << 12)
def holds_replies(key: str) -> bool:
    return tier_of(key, _REPLIES) is not None


def is_log_level(value: object) -> bool:
    """A collector's own log has a time and a message too."""
    return isinstance(value, str) and bool(LOG_LEVEL.fullmatch(value.upper()))


def is_known(name: str) -> bool:
    return len(name) < 40 and any(tier_of(name, tiers) is not None for tiers in (TIME, TEXT, AUTHOR, ID, OFFSET))
