"""The stated limits. Input past them is refused."""

MAX_KEYWORDS = 32
MAX_KEYWORD_LENGTH = 200
MAX_QUALITIES = 8
MAX_SENTENCE_LENGTH = 5_000
MAX_EXCLUDED = 1_000_000
MAX_TOP = 1_000
MAX_TRIP_DAYS = 14
MAX_PEOPLE = 100
MAX_PEOPLE_TO_CHOOSE_FROM = 12

# Squares and sums of planar coordinates stay finite, and whole numbers stay exact.
MAX_COORDINATE = 1e15

# A compressed file may unpack to this many times its size, or to this many bytes if that is more.
MAX_UNPACKED_RATIO = 200
MAX_UNPACKED_AT_ANY_RATIO = 32_000_000

# The rows of a CSV file may end before its header does, by this many cells on average.
MAX_MISSING_CELLS = 500
