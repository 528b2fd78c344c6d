"""The name of a file that may be packed in a zip archive."""

import zipfile
from pathlib import Path

from recoskq import toolkit


def inner_name(file: Path) -> str:
    """The file's name, or that of the one file in a zip archive."""
    if file.suffix.lower() != ".zip":
        return file.name
    try:
        with zipfile.ZipFile(file) as archive:
            (name,) = toolkit.TextFile.members(archive)
    except (OSError, ValueError, zipfile.BadZipFile):
        return file.name
    return name
