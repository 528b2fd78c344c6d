"""The cost `route`, which chooses the places and their order together, and its exact solver."""

from typing import TYPE_CHECKING

import recoskq

if TYPE_CHECKING:
    from recoskq.kernels import Array
    from recoskq_trips.planner import Planner


class RouteCost:
    """It takes its weights, scale and semantic part from each search."""

    def prepare(self, weights: tuple[float, float, float], scale: float, semantic: str) -> "Planner":
        from recoskq_trips.planner import Planner

        return Planner(weights, scale, semantic)

    def order(self, lengths: "Array", seconds: float) -> tuple[list[int], bool]:
        """The engine orders the stops that other costs choose with this."""
        from recoskq_trips.fixed_stops import order_stops

        return order_stops(lengths, seconds)


def make_route() -> RouteCost:
    """The length of the trip, plus the gaps. It keeps to an end, an order, opening hours and a deadline."""
    return RouteCost()


@recoskq.hookimpl
def recoskq_costs() -> "recoskq.Factories":
    return {"route": make_route}
