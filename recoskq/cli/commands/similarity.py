"""`recoskq similarity`: scores two words, a word against a data set's terms, or a file of rated pairs."""

import sys
from argparse import ArgumentParser, Namespace
from itertools import compress
from typing import TYPE_CHECKING

import recoskq
from recoskq.cli import NO_MATCH
from recoskq.cli.options import Once, given, search_options
from recoskq.cli.plugin_files import plugin_files
from recoskq.cli.reader_flags import add_reading, reading_options
from recoskq.errors import QueryError, listed, quoted
from recoskq.text import fold, printable

if TYPE_CHECKING:
    from recoskq.evaluation.words import Words

SUMMARY = "Score two words, list a word's best terms in the data, or check scores against people's ratings."
USAGE = """recoskq similarity WORD WORD [--similarity SPEC]
       recoskq similarity WORD --data DATA [--top N] [--similarity SPEC]
       recoskq similarity --pairs FILE [--similarity SPEC]"""


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("words", nargs="*", default=[], metavar="WORD", help="a keyword, then a term")
    add("--similarity", metavar="SPEC", action=Once, const="Give one at a time", help="default: hybrid")
    add("--data", help="list the keyword's best terms in these places")
    add("--top", type=int, metavar="N", help="with --data; default: all that a search accepts, and at least 10")
    add("--min-similarity", type=float, metavar="SCORE", help="with --data: accept every term that scores this")
    add("--pairs", metavar="FILE", help="correlate the scores with a file of two words and a rating on each line")
    add_reading(parser)


def run(arguments: Namespace) -> int:
    from recoskq.evaluation.words import Words

    for word in arguments.words:
        if not fold(word):
            raise QueryError(f"{quoted(word)} is no word. Give two, such as: recoskq similarity vet dentist")
    uses = {(2, False, False): _two_words, (1, True, False): _best_terms, (0, False, True): _rated_pairs}
    use = uses.get((len(arguments.words), "data" in arguments, "pairs" in arguments))
    if use is None:
        raise QueryError("Give two words, or one word and --data, or --pairs alone. Quote a phrase of several words.")
    if search_options(arguments) and use is not _best_terms:
        raise QueryError("--top and --min-similarity are for a word's best terms. Add --data, or leave them out.")
    words = Words(getattr(arguments, "similarity", "hybrid"), plugin_files(arguments))
    status = use(words, arguments)
    for note in dict.fromkeys(words.warnings):
        print("recoskq:", printable(note), file=sys.stderr)
    return status


def _two_words(words: "Words", arguments: Namespace) -> int:
    pair = [word.strip() for word in arguments.words]
    (score,) = words.scores([pair])
    # A 0 for a word that the similarity has never heard of says nothing about the two words.
    unknown = [word for word in pair if not (score or words.knows(word))]
    words.warnings += [f"The similarity {words.name!r} does not know {quoted(word)}." for word in unknown]
    print(round(score, 6))
    return 0


def _best_terms(words: "Words", arguments: Namespace) -> int:
    from recoskq.exports.render import aligned

    keyword, places = arguments.words[0].strip(), recoskq.load(arguments.data, **reading_options(arguments))
    terms, meaning = words.best_terms(keyword, places, **given(arguments, ["min_similarity"]))
    shown = terms[: getattr(arguments, "top", max(len(meaning.accepted), 10))]
    rows = [(f"{score:.3f}", f"{count:,}", how or "no", printable(term)) for term, score, count, how in shown]
    if rows:
        print("\n".join(aligned([("Score", "Places", "Accepted", "Term"), *rows], right={0, 1})))
    if not meaning.accepted:
        words.warnings.append(f"A search would leave {quoted(keyword)} unmatched: it is {meaning.reason}.")
    return 0 if rows else NO_MATCH


def _rated_pairs(words: "Words", arguments: Namespace) -> int:
    from recoskq.evaluation.terminal import number
    from recoskq.evaluation.word_pairs import pearson, read_pairs, spearman

    pairs = read_pairs(arguments.pairs)
    scores, ratings = words.scores(pairs), [pair.rating for pair in pairs]
    unknown = {word for pair in pairs for word in pair[:2] if not words.knows(str(word))}
    subsets = {"pairs": [True] * len(pairs)}
    if unknown:
        subsets["pairs of known words"] = [unknown.isdisjoint(pair[:2]) for pair in pairs]
        words.warnings.append(f"The similarity {words.name!r} does not know {listed(sorted(map(quoted, unknown)))}.")
    for title, kept in subsets.items():
        sides = list(compress(scores, kept)), list(compress(ratings, kept))
        print(f"Spearman {number(spearman(*sides), 3)}, Pearson {number(pearson(*sides), 3)}, on {sum(kept):,} {title}")
    if spearman(scores, ratings) is None:
        words.warnings.append("All the scores are equal, or all the ratings, so there is no correlation.")
    return 0
