def same_start(keyword, label):
    return float(keyword[:4].lower() == label[:4].lower())
