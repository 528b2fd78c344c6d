"""The Hugging Face hub: what its cache holds, and how a download from it starts and fails."""

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from recoskq_embeddings.downloads import announce, failure, require_answer
from recoskq_models import revision_of


def cached_snapshot(repository: str) -> Path | None:
    """The folder in the cache for the model's pinned revision, or else for its main branch, if it has one.

    This reads the cache's documented layout, since the hub's own look-up imports its HTTP client, which takes 0.2 s.
    """
    from huggingface_hub.constants import HF_HUB_CACHE

    folder = Path(HF_HUB_CACHE, f"models--{repository.replace('/', '--')}")
    try:
        snapshot = folder / "snapshots" / (revision_of(repository) or (folder / "refs" / "main").read_text().strip())
    except OSError:
        return None
    return snapshot if os.path.isdir(snapshot) else None


def is_damaged(file: Path) -> bool:
    """Whether a cached file differs from its checksum.

    Where the cache can use links, each file links to one that is named by its SHA-256, or if small by its id in Git.
    """
    name, content = file.resolve().name, file.read_bytes()
    if re.fullmatch("[0-9a-f]{40}", name):
        return name != hashlib.sha1(b"blob %d\0%b" % (len(content), content), usedforsecurity=False).hexdigest()
    return bool(re.fullmatch("[0-9a-f]{64}", name)) and name != hashlib.sha256(content).hexdigest()


@contextmanager
def downloading(model: str, repository: str, weights: str, patient: bool) -> Iterator[None]:
    """Announce the download in the `with` block, and turn its failure into one clear error.

    Unless `patient`, the network is first tested with the file `weights`, since large files come from their own host.
    """
    from huggingface_hub.constants import ENDPOINT, HF_HUB_OFFLINE

    try:
        if HF_HUB_OFFLINE:
            raise OSError("HF_HUB_OFFLINE is set")
        if not patient:
            require_answer(f"{ENDPOINT}/{repository}/resolve/{revision_of(repository) or 'main'}/{weights}")
        announce(model)
        yield
    except Exception as error:
        # The hub's client raises its HTTP library's errors, and that library varies with its version.
        raise failure(model, error, "HF_HOME") from error
