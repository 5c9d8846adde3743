"""Marks the words that are not their author's own claim as QUOTED.

They are: a line that starts with ">", what follows "RT @name" within a post, text that is struck through with "~~",
and a quotation of several sentences. A shorter quotation is left alone, since its sentence shows its marks.
"""

from fastsum.kernels.arrays import Bytes, Int32s, Int64s
from fastsum.kernels.jit import rare_step, unsigned, wide
from fastsum.text.tokenizer.marks import OPENS, QUOTED

# The places in `opened`, which holds the first token of each kind of passage that is under way, or CLOSED.
KINDS = 4
QUOTATION_MARKS, STRUCK, QUOTED_LINE, REPOSTED = range(KINDS)
CLOSED = -1
NEW_LINE, SPACE, STRAIGHT, STAR, ZERO, GREATER, LETTER_A, LETTER_Z, TILDE = b'\n "*0>Az~'
LEFT_DOUBLE, LOW_DOUBLE, LEFT_ANGLE, LEFT_CORNER, LEFT_WHITE_CORNER = map(ord, "“„«「『")


@rare_step
def close_passage(opened: Int64s, kind: int, marks: Int32s, count: int) -> int:
    """End a passage before the token `count`. Returns QUOTED if any token was marked."""
    first, opened[kind] = opened[kind], CLOSED
    if first == CLOSED or first >= count:
        return 0
    inner = OPENS if kind != QUOTATION_MARKS else wide(0)
    for token in range(first + 1, count):
        inner |= marks[unsigned(token)]
    if not inner & OPENS:
        return 0
    for token in range(first, count):
        marks[unsigned(token)] |= QUOTED
    return QUOTED


@rare_step
def passage_ended_by(text: Bytes, position: int, after: int, sign: int, opened: Int64s, count: int) -> int:
    """The kind of passage that the sign from `position` to `after` ends, or CLOSED. One that it opens is noted."""
    before, following = text[position - 1], text[after]
    if sign == GREATER:
        starts_line = before == NEW_LINE or position == 1 or (before == SPACE and text[position - 2] == NEW_LINE)
        is_face = SPACE < following < LETTER_A and following != GREATER and following != STRAIGHT and following != STAR
        if starts_line and not is_face:  # ">.<", or ">90%"
            opened[QUOTED_LINE] = count
        return CLOSED
    kind = QUOTATION_MARKS
    if sign == TILDE:
        if before != TILDE or text[position - 2] == TILDE:
            return CLOSED
        kind, opens = STRUCK, following > SPACE and following != TILDE
    elif sign == STRAIGHT:  # after a digit it means inches
        opens = not ZERO <= before <= LETTER_Z and following > SPACE
    else:
        opens = sign == LEFT_DOUBLE or sign == LOW_DOUBLE or sign == LEFT_ANGLE or sign == LEFT_CORNER
        opens |= sign == LEFT_WHITE_CORNER
    if opened[kind] != CLOSED:
        return kind
    if opens:
        opened[kind] = count
    return CLOSED
