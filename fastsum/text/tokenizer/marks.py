"""The bits of a token's mark."""

# How this token was written.
OPENS = 1 << 0  # it is the first of a sentence
HASHTAG = 1 << 1  # its id is that of the word without "#"
CAPITAL = 1 << 2
SHOUTED = 1 << 3  # in capitals, or stretched
ASKS = 1 << 4  # a question mark follows
TRAILS = 1 << 5  # an ellipsis follows
LINE = 1 << 6  # it is the first of a new line

# What its word is. These are found once per word, and copied to each token.
LINK = 1 << 7
MENTION = 1 << 8
SYMBOL = 1 << 9
NUMBER = 1 << 10
SCORE = 1 << 11  # such as 2-1, 1:0 or 45/3
STOP = 1 << 12
NATIVE = 1 << 13  # a stop word of the chosen language alone
FOREIGN = 1 << 14  # a stop word of other languages alone, or in another script
ABBREVIATION = 1 << 15
DOUBLED = 1 << 16  # a known word with a double letter, which stretching must not take away
ABUSE = 1 << 17
OPINION = 1 << 18
PERSONAL = 1 << 19  # "I", "we", "you"
UNREAL = 1 << 20  # "if", "should", "hope": what follows has not happened
DANGLING = 1 << 21  # no complete sentence ends on it
VERB = 1 << 22  # a common verb, or one that ends as English verbs do
TERM = 1 << 23  # in the user's vocabulary of events
PHRASE = 1 << 24  # the rarest word of some phrase to look for: a post without one has no phrase

NOT_PROSE = LINK | MENTION | SYMBOL
NO_CONTENT = NOT_PROSE | STOP
