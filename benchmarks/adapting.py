"""What adapting gains in whole searches, on labels that are first cut out of the ontology's file.

python benchmarks/adapting.py datatourisme-2.0.ttl fr
"""

import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from rdflib import RDFS, Graph, Literal

import recoskq
from recoskq_hybrid import make_hybrid
from recoskq_taxonomies import load_ontology

# The label is cut from one class in this many.
_EVERY = 3


def main(file: str, language: str) -> None:
    ontology, graph = load_ontology(file), Graph().parse(file)
    iris, cut = sorted(list(ontology.iris)[1:]), dict[str, str]()
    chosen = set(iris[::_EVERY])
    for subject, label in sorted(graph.subject_objects(RDFS.label)):
        is_chosen = str(subject) in chosen and isinstance(label, Literal) and label.language == language
        # A label that is spelled like another would still be in the file.
        if is_chosen and len(ontology.labelled(recoskq.fold(str(label)))) == 1:
            graph.remove((subject, RDFS.label, label))
            cut[str(label)] = str(subject)
    with tempfile.TemporaryDirectory() as folder:
        smaller, adapted = str(Path(folder, "smaller.ttl")), str(Path(folder, "adapted.npz"))
        graph.serialize(smaller)
        make_hybrid(parts=recoskq.Registry(), ontology=smaller).adapt(adapted)
        # Every place is as near as any other, so that only the words decide.
        places = recoskq.Places([(0, 0)] * len(iris), [[iri] for iri in iris], planar=True)
        for title, option in (("before", ""), ("after", f",adapted={adapted}")):
            engine, outcomes = recoskq.Engine(places, similarity=f"hybrid:ontology={smaller}{option}"), Counter[str]()
            engine.search(["a first unknown phrase"], x=0, y=0)
            start = time.process_time()
            for keyword, iri in cut.items():
                right = ontology.taxonomy.descendants(*ontology.of_term(iri)).tolist()
                found = [ontology.of_term(match.term)[0] for match in engine.search([keyword], x=0, y=0).matches]
                outcomes["unmatched" if not found else "right" if found[0] in right else "wrong"] += 1
            shares = ", ".join(f"{outcomes[each] / len(cut):.1%} {each}" for each in ("right", "wrong", "unmatched"))
            print(
                f"{title}: {shares} of {len(cut)}; {1000 * (time.process_time() - start) / len(cut):.0f} ms of CPU each"
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
