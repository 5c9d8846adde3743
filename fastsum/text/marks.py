"""The bits of a token's mark."""

# How this token was written.
OPENS = 1 << 0  # it is the first of a sentence
HASHTAG = 1 << 1  # its id is that of the word without "#"
CAPITAL = 1 << 2
SHOUTED = 1 << 3  # in capitals, or stretched
ASKS = 1 << 4  # a question mark follows
TRAILS = 1 << 5  # an ellipsis follows

# What its word is. These are found once per word, and copied to each token.
LINK = 1 << 6
MENTION = 1 << 7
SYMBOL = 1 << 8
NUMBER = 1 << 9
SCORE = 1 << 10  # such as 2-1, 1:0 or 45/3
STOP = 1 << 11
NATIVE = 1 << 12  # a stop word of the chosen language alone
FOREIGN = 1 << 13  # a stop word of other languages alone, or in another script
ABBREVIATION = 1 << 14
DOUBLED = 1 << 15  # a known word with a double letter, which stretching must not take away
ABUSE = 1 << 16
OPINION = 1 << 17
PERSONAL = 1 << 18  # "I", "we", "you"
UNREAL = 1 << 19  # "if", "should", "hope": what follows has not happened
DANGLING = 1 << 20  # no complete sentence ends on it

NOT_PROSE = LINK | MENTION | SYMBOL
NO_CONTENT = NOT_PROSE | STOP
