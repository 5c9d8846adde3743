"""Names of accounts. Each is one token, so that no part of one becomes a keyword or ends a sentence."""

from fastsum.kernels.arrays import Bytes, Int32s
from fastsum.kernels.jit import step, unsigned, wide
from fastsum.kernels.vector import ascii_word, eight_bytes, mask_of, name_length, store_key
from fastsum.text.tokenizer.characters import ACCENT, JAMO, LONG_VOWEL, encode, peek

HYPHEN, DOT, SLASH, AT, PLUS, UNDERSCORE, LETTER_U = b"-./@+_u"
LOWER_CASE = 0x2020202020202020
SOCIAL, BLUESKY_STAFF, RETWEETED, DID_PLC, DID_WEB = (
    int.from_bytes(text, "little") for text in (b".social", b"sky.team", b"retweete", b"did:plc:", b"did:web:")
)
SHORTEST_REDDIT_NAME = 3
LONGEST_DISPLAY_NAME = 50  # tokens: Twitter allows as many characters


@step
def account_name_at(text: Bytes, position: int) -> int:
    """Where the name begins, if this word opens u/name, a Bluesky handle or id, or an e-mail address; else 0."""
    opening = eight_bytes(text, position) | LOWER_CASE
    if opening & 0xFF == LETTER_U and text[unsigned(position + 1)] == SLASH:
        return position + 2 if name_length(text, position + 2) >= SHORTEST_REDDIT_NAME else 0
    if opening == DID_PLC or opening == DID_WEB:
        return position + 8
    end = position + name_length(text, position)
    if text[unsigned(end)] == AT and text[unsigned(end - 1)] != DOT:
        host = max(name_length(text, end + 1) - 2, 0)  # at least two letters follow its last dot
        if mask_of(text, end + 1, DOT, 1) & (1 << host) - 1:
            return position
    while text[unsigned(end - 1)] == DOT:
        end -= 1
    if end - position < 8 or text[unsigned(end)] == SLASH:
        return 0
    ending = eight_bytes(text, end - 8) | LOWER_CASE
    return position if ending >> 8 == SOCIAL or ending == BLUESKY_STAFF else 0


@step
def scan_account(text: Bytes, position: int, characters: Int32s, word: Bytes) -> tuple[int, int]:
    """Spell the name that starts here into `word`, after "@". Returns (its end, its bytes)."""
    word[0] = AT
    length = kept = wide(1)
    end, sign, unspaced = position, wide(0), False
    while True:
        run, low, high, _ = ascii_word(text, position)
        if run:
            store_key(word, length, low, high)
            position, length, sign = position + run, length + run, 0
            end, kept = position, length
        kind, form, position = peek(text, position, characters)
        if length == 1:  # Japanese may follow a Latin name with no space
            unspaced = ACCENT < kind <= JAMO
        if kind <= ACCENT or form == UNDERSCORE or (unspaced and (kind <= JAMO or kind == LONG_VOWEL)):
            end, sign = position, 0
        elif form == HYPHEN or (sign == 0 and length > 1 and (form == DOT or form == AT or form == PLUS)):
            sign = form
        else:
            return end, kept
        length = encode(form, word, length)
        kept = kept if sign else length


@step
def retweet_opening(text: Bytes, positions: Int32s, first: int, count: int) -> int:
    """The token "Retweeted" before "Some Name (@handle)", among the last from `first` to `count`; else `count`."""
    for token in range(count - 1, max(first, count - LONGEST_DISPLAY_NAME - 1) - 1, -1):
        if eight_bytes(text, wide(positions[unsigned(token)])) | LOWER_CASE == RETWEETED:
            return token
    return count
