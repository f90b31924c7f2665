"""Every limit of the language. Each is far above real use; docs/language.md lists them."""

LANGUAGE_VERSION = 1

# Checked while a file is read.
FILE_BYTES = 2_000_000
FILES = 200
NESTING = 40
WORDS_IN_A_CLAUSE = 2_000
PLAYERS = 8
PLACES = 400
CARDS = 10_000
COPIES = 1_000
STARTING_PIECES = 5_000

# Checked while a game runs.
SMALLEST_NUMBER = -(2**31)
LARGEST_NUMBER = 2**31 - 1
CREATED_PIECES = 600
COLLECTION = 6_000
EFFECTS = 2_000
MOVES = 20_000
STEPS = 100_000
DECISIONS = 100_000
DEPTH = 200
RULE_DEPTH = 40
