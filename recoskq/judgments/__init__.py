"""Evaluation by people: participants choose blind between two configurations' answers, and rate the stops.

`experiment` and `preparing` turn a study into pairs of groups, measured by one `yardstick`. `sittings` hands them out,
through `app` or to a `simulation`, and `store` keeps the judgments. `analysis` sums them up, and
`terminal` and `files` present that.
"""

from recoskq.judgments.api import analyse, serve, simulate
from recoskq.judgments.terminal import as_text

__all__ = ["analyse", "as_text", "serve", "simulate"]
