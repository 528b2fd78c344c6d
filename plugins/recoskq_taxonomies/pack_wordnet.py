"""Makes the bundled `wordnet.npz` and its licence notice from the database of WordNet 3.0.

apt-get install wordnet-base
python -m recoskq_taxonomies.pack_wordnet /usr/share/wordnet
"""

import argparse
import itertools
import zipfile
from pathlib import Path

import numpy as np

from recoskq_ontologies import WORDNET
from recoskq_taxonomies.source_files import Sources
from recoskq_taxonomies.wordnet_files import read_database


def make(folder: Path, target: Path) -> None:
    arrays = read_database(folder, Sources())
    with zipfile.ZipFile(target, "w") as archive:
        for name, array in arrays.items():
            # Unlike `np.savez`, this writes no date, so one database always gives the same bytes.
            member = zipfile.ZipInfo(f"{name}.npy")
            member.compress_type = zipfile.ZIP_DEFLATED
            with archive.open(member, "w") as file:
                np.save(file, array, allow_pickle=False)
    with (folder / "data.noun").open(encoding="utf-8") as lines:
        # The database begins with its licence, on indented and numbered lines.
        notice = [line.strip().partition(" ")[2] for line in itertools.takewhile(lambda line: line[0] == " ", lines)]
    target.with_name("WORDNET-LICENSE").write_text("\n".join(notice) + "\n", encoding="utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Make the bundled WordNet nouns.")
    parser.add_argument("folder", type=Path, help="the folder that holds data.noun")
    make(parser.parse_args().folder, WORDNET)
