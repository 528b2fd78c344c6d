"""Evaluation by people: participants choose blind between two configurations' answers, and rate the stops.

`experiment` and `preparing` turn a study into pairs of groups, measured by one `yardstick`. `sittings` hands them out,
through `app` or to a `simulation`, and `store` keeps the judgments. `analysis` sums them up.
"""

from recoskq.judgments.api import analyse, serve, simulate

__all__ = ["analyse", "serve", "simulate"]
