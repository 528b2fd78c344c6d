"""What each embedding model accepts and refuses by default, among Helsinki's terms.

python benchmarks/floors.py [SPEC ...]
"""

import random
import sys
from string import ascii_lowercase

import recoskq
from recoskq.matching.matcher import Matcher
from recoskq_embeddings.calibration import calibrated_floor
from recoskq_models import CATALOGUE
from recoskq_ontologies import TOURISM
from recoskq_taxonomies import HIDDEN, load_ontology, load_wordnet

_SAMPLE = 150


def _synonyms(places: recoskq.Places, languages: tuple[str, ...], rng: random.Random) -> list[tuple[str, int]]:
    """The tourism ontology's names for the data's terms, except those that spell a term."""
    ontology, vocabulary = load_ontology(TOURISM), places.vocabulary
    pairs = {
        (text, vocabulary.numbers[tag])
        for concept in range(len(ontology.iris))
        for tag in ontology.notations(concept)
        for text, language, rank in ontology.labels(concept)
        if tag in vocabulary.numbers and language in languages and rank != HIDDEN and not vocabulary.spelled(text)
    }
    return rng.sample(sorted(pairs), _SAMPLE)


def _abstract_words(rng: random.Random) -> list[str]:
    wordnet = load_wordnet()
    senses = wordnet.taxonomy.descendants(wordnet.senses("trait")[0]).tolist()
    return rng.sample(sorted({wordnet.words(sense)[0] for sense in senses}), _SAMPLE)


def main() -> None:
    places, rng = recoskq.load("helsinki"), random.Random(2)
    synonyms = [_synonyms(places, languages, rng) for languages in (("en",), ("de", "es", "fr"))]
    mashed = ["".join(rng.choices(ascii_lowercase, k=rng.randint(5, 9))) for _ in range(2 * _SAMPLE)]
    unwanted = _abstract_words(rng), mashed
    pinned = [f"{model.backend}:model={name}" for name, model in CATALOGUE.items() if model.revision]
    print("| Model | Floor | English names | Foreign names | Traits | Nonsense |\n|---|---|---|---|---|---|")
    for spec in sys.argv[1:] or pinned:
        similarity = recoskq.Registry().create("similarity", spec)
        meaning = Matcher(similarity, spec, places).meaning
        shares = [
            sum(any(each.term == term for each in meaning(text, None).accepted) for text, term in pairs) / len(pairs)
            for pairs in synonyms
        ]
        shares += [sum(bool(meaning(text, None).accepted) for text in texts) / len(texts) for texts in unwanted]
        cells = spec, calibrated_floor(similarity.encoder), *(f"{share:.1%}" for share in shares)
        print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main()
