"""What is known of a post before it is tokenized, as bits of one byte."""

REPOST, REPLY, LINKED = 1, 2, 4
FLAG_VALUES = 8
KIND_FLAGS = {"repost": REPOST, "reply": REPLY, "link": LINKED}  # by the name under which a method drops them
