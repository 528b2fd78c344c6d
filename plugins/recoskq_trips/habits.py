"""How long a visit lasts and when a meal is eaten, unless the wish says so."""

import itertools
import math

from recoskq import TripProblem, Wish, fold
from recoskq_ontologies.habits import meal_hours, meal_named, usual_stay

# A meal whose usual hours are over, or nearly so, begins within this many minutes of the departure.
_BELATED = 60.0

# Meals are hours apart, and the shortest trip would spend those hours at a door. So a minute counts as these metres.
_MINUTE_WITH_MEALS = 20.0


def minute_cost_of(problem: TripProblem) -> float:
    if not problem.is_timed:
        return 0.0
    if problem.minute_cost is not None:
        return problem.minute_cost
    return _MINUTE_WITH_MEALS if any(meal_of(problem, wish) for wish in problem.wishes) else 0.0


def stays_by_term(problem: TripProblem) -> list[float]:
    stays = (problem.wishes[wish].stay for wish in problem.wish_of_term)
    return [usual_stay(term) if stay is None else stay for stay, term in zip(stays, problem.terms, strict=True)]


def meal_of(problem: TripProblem, wish: Wish) -> str | None:
    """A keyword that is itself a term of the data, as the data spells it, means that term and no meal."""
    if wish.meal is not None:
        return None if wish.meal == "none" else wish.meal
    meal = meal_named(wish.keyword)
    return None if meal is None or fold(wish.keyword) in problem.terms else meal


def meals_apart(problem: TripProblem) -> list[tuple[int, int]]:
    """The pairs of wishes, each way round, that are different meals and so share no place, unless both are pinned."""
    if not problem.is_timed:
        return []
    meals = [(n, meal, wish.place) for n, wish in enumerate(problem.wishes) if (meal := meal_of(problem, wish))]
    return [
        (wish, other)
        for (wish, meal, pin), (other, other_meal, other_pin) in itertools.permutations(meals, 2)
        if meal != other_meal and not (pin and other_pin)
    ]


def hours_of(problem: TripProblem, wish: Wish) -> tuple[float, float]:
    """The earliest and the latest minute at which the wish's stay may begin."""
    if not problem.is_timed or (meal := meal_of(problem, wish)) is None:
        return -math.inf, math.inf
    earliest, latest = meal_hours(meal)
    return earliest, max(latest, problem.depart + _BELATED)
