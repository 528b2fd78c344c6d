"""x"""

import recoskq


@recoskq.hookimpl
def recoskq_term_similarities() -> "recoskq.Factories":
    return {}
