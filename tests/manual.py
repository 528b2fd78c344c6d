"""Reads the manual's pages as the steps that a reader would take."""

import re
import shlex
from typing import NamedTuple

_BLOCK = re.compile(r"(?:Save\s+this\s+as\s+`([^`]+)`:\n\n)?```(\w+)\n(.*?)```(?:\n\n```text\n(.*?)```)?", re.DOTALL)


class Block(NamedTuple):
    file: str  # where the page says to save it, if it does
    language: str
    text: str
    shown: str  # the output that the page shows directly below it, if any

    def commands(self):
        """The words of each `recoskq` command in an `sh` block."""
        lines = re.findall(r"(?:^|\.venv/bin/)recoskq (.*)", self.text.replace("\\\n", ""), re.MULTILINE)
        return [shlex.split(line) for line in lines if self.language == "sh"]


def blocks(page):
    return [Block(*found) for found in _BLOCK.findall(page.read_text(encoding="utf-8"))]
