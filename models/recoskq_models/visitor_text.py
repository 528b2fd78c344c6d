"""What the bundled model reads and writes. Training and use share it, so that they cannot disagree."""

import re
import zlib
from pathlib import Path

FOLDER = Path(__file__).with_name("visitor")

CONDITIONS = (
    *("wheelchair", "outdoor", "wifi", "dogs", "free", "cards", "takeaway", "changing"),
    *("vegan", "vegetarian", "glutenfree", "halal", "other"),
)
DAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun", "today", "tomorrow")

# The role of each word of a sentence. training/FORMAT.md explains them. The first is context.
ROLES = (
    *("", "w", "or", "no", "no:name", "nochain", "n", "later", "earlier", "near", "end", "end:start"),
    *("now", "time", "from", "by", "within:min", "within:m", "within:km", "p:cheap", "p:best", "p:famous"),
    *(f"c:{condition}" for condition in CONDITIONS),
    *(f"day:{day}" for day in DAYS),
)
POINTERS = (">", "<", "*")

# The numbers that it reads in words: a count, an hour, or how far. Digits are read as they stand.
NUMBERS = (*range(25), 25, 30, 40, 45, 50, 60, 100, 200, 300, 400, 500)
MINUTES = (0, 15, 30, 45)

# The meal that a wish is, if any, in the order of the day.
MEALS = ("", "Breakfast", "BrunchYes", "Lunch", "Dinner")

# For each token, the network gives scores for each of these choices, one list after another.
HEADS = {
    "role": ROLES,
    "begins": (False, True),
    "pointer": POINTERS,
    "number": NUMBERS,
    "minute": MINUTES,
    "meal": MEALS,
}

# A phrase is also known by its runs of letters, which survive typos and compounds. They are hashed into this many rows.
LETTER_ROWS = 1 << 15

# A kind's score is this times its cosine with the phrase.
SHARPNESS = 20.0

# A number such as 20:30 or 1,5 is one word, and so is a word with a hyphen or with "'s". Any other sign is a word.
WORD = re.compile(r"\d+(?:[:.,]\d+)+\w*|\w+(?:-\w+|['’]s\b)*|[^\w\s]")


def lowered(text: str) -> str:
    """The text in lower case, with every character where it was."""
    lower = text.lower()
    return lower if len(lower) == len(text) else "".join(character.lower()[0] for character in text)


def letter_runs(text: str) -> list[int]:
    """The rows of the text's runs of three to five letters. Row 0 is padding."""
    padded = f" {' '.join(text.lower().split())} "[:80]
    runs = (padded[start : start + size] for size in (3, 4, 5) for start in range(len(padded) - size + 1))
    return [1 + zlib.crc32(run.encode(errors="replace")) % (LETTER_ROWS - 1) for run in runs] or [0]
