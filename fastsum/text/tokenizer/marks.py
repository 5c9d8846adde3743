"""The bits of a token's mark."""

# How this token was written.
OPENS = 1 << 0  # it is the first of a sentence
HASHTAG = 1 << 1  # its id is that of the word without "#"
CAPITAL = 1 << 2
SHOUTED = 1 << 3  # in capitals, or stretched
ASKS = 1 << 4  # a question mark follows
TRAILS = 1 << 5  # an ellipsis follows
LINE = 1 << 6  # it is the first of a new line
QUOTED = 1 << 25  # not the author's own claim: see `fastsum.text.tokenizer.quotations`
FRAGMENT = 1 << 26  # a pair of characters from a script without spaces, so perhaps only part of a word

# What its word is. These are found once per word, and copied to each token.
LINK = 1 << 7
MENTION = 1 << 8  # an account's name in any form, or an e-mail address
SYMBOL = 1 << 9  # an emoji, or its code such as ":fire:"
NUMBER = 1 << 10
SCORE = 1 << 11  # such as 2-1, 1:0 or 45/3
ABBREVIATION = 1 << 15
DOUBLED = 1 << 16  # a common word with a double letter, which shortening a stretched word must leave
ABUSE = 1 << 17  # swearing, an insult or a slur
NEGATION = 1 << 18
ACCUSING = 1 << 19  # without such a word, an ORIGIN describes no suspect
DANGLING = 1 << 21  # no complete sentence ends on it
TERM = 1 << 23  # in the user's vocabulary of events
PHRASE = 1 << 24  # the rarest word of some phrase to look for: a post without one has no phrase
LAUGHTER = 1 << 27
SLUR = 1 << 28
ORIGIN = 1 << 29  # it may name a person's race, nationality or religion: see `fastsum.text.suspects`

# What its word is to the languages of the stream.
STOP = 1 << 12  # a stop word in its post's language
NATIVE = 1 << 13  # it points to the main language
FOREIGN = 1 << 14  # it points away from the main language

NOT_PROSE = LINK | MENTION | SYMBOL
NO_CONTENT = NOT_PROSE | STOP
