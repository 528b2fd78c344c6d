from rapidfuzz import fuzz


def letters(keyword, label):
    return fuzz.ratio(keyword.lower(), label, score_cutoff=80) / 100
