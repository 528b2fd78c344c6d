"""Plurals that follow a rule: the English ones, and the French ones in -x."""

_ENDINGS = {"s": "", "ses": "s", "xes": "x", "zes": "z", "ches": "ch", "shes": "sh", "men": "man", "ies": "y"}
_ENDINGS |= {"eaux": "eau", "eux": "eu", "aux": "al"}
_PLURALS = tuple(_ENDINGS)


def singulars(word: str) -> list[str]:
    """What the folded word could be the plural of. Only a dictionary can say which of them exists."""
    if not word.endswith(_PLURALS) or word.endswith("ss") or len(word) < 3:
        return []
    return [word.removesuffix(ending) + base for ending, base in _ENDINGS.items() if word.endswith(ending)]
