import recoskq


@recoskq.monotone
def huddle(distances, between, gaps):
    return distances.max() + between.sum(axis=1).max() + 500 * gaps.max()
