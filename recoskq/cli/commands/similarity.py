"""`recoskq similarity`: scores a keyword against a term."""

import sys
from argparse import ArgumentParser, Namespace

from recoskq.errors import QueryError, quoted
from recoskq.keywords import distinct_keywords
from recoskq.text import fold, printable

SUMMARY = "Score two words."
USAGE = "recoskq similarity WORD WORD [--similarity SPEC]"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("pair", nargs=2, metavar="WORD", help="a keyword, then a term")
    parser.add_argument("--similarity", metavar="SPEC", default="hybrid", help="default: hybrid")


def run(arguments: Namespace) -> int:
    from recoskq.matching import Matcher
    from recoskq.places import Places
    from recoskq.registry import Registry, name_of

    keyword, term = words = [word.strip() for word in arguments.pair]
    for word in words:
        if not fold(word):
            raise QueryError(f"{quoted(word)} is no word. Give two, such as: recoskq similarity vet dentist")
    distinct_keywords(words)
    similarity, name = Registry().create("similarity", arguments.similarity), name_of(arguments.similarity)
    matcher = Matcher(similarity, name, Places([(0, 0)], [[term]], planar=True))
    if hasattr(similarity, "measure"):
        score = similarity.measure(keyword, term)
    else:
        score = matcher.scores(keyword, 0.0)[1].sum()
    notes = [warning for word in words for warning in matcher.meaning(word, None).warnings]
    if not score:
        # A 0 for a word that the similarity has never heard of says nothing about the two words.
        unknown = [word for word in words if hasattr(similarity, "knows") and not similarity.knows(word)]
        notes += [f"The similarity {name!r} does not know {quoted(word)}." for word in unknown]
    for note in dict.fromkeys(notes):
        print("recoskq:", printable(note), file=sys.stderr)
    print(round(float(score), 6))
    return 0
