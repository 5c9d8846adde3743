"""What is known of a post before it is tokenized, as bits of one byte."""

REPOST, REPLY, LINKED, OTHER_LANGUAGE = 1, 2, 4, 8
FLAG_VALUES = 16
KIND_FLAGS = {"repost": REPOST, "reply": REPLY, "link": LINKED}  # by the name under which a method drops them
