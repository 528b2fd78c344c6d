"""Says why a wish does not fit into a trip, and warns of a long wait."""

from collections.abc import Iterator, Sequence

from recoskq import Trip, TripProblem, TripStop
from recoskq_trips.candidate_set import CandidateSet
from recoskq_trips.habits import hours_of, meal_of, meals_apart
from recoskq_trips.steps import SLACK

# A wait of more minutes than this gets a warning.
_LONG_WAIT = 45


def why_left_out(
    problem: TripProblem, everything: CandidateSet, stops: Sequence[TripStop], is_proved: bool
) -> dict[int, str]:
    """A reason for each wish, since the alternatives may leave out others than the best trip does."""
    visits, fitting, reasons = everything.exact.candidates, everything.wishes_that_fit_alone(), {}
    served, apart = [stop.wish for stop in stops], meals_apart(problem)
    is_near = (
        problem.depart + visits["first_minutes"] + visits["stay"] + visits["last_minutes"] <= problem.until + SLACK
    )
    for number, wish in enumerate(problem.wishes):
        own, meal = visits[is_near & (visits["wish"] == number)], meal_of(problem, wish)
        earliest, latest = hours_of(problem, wish)
        if earliest >= problem.until:
            reasons[number] = f"{meal} is not before {_clock(earliest)}, and the trip ends by {_clock(problem.until)}"
        elif not len(own):
            limit = f"until after {_clock(problem.until)}" if problem.until - problem.depart < 24 * 60 else "too long"
            reasons[number] = f"the way and the stay alone would take {limit}"
        elif not fitting[number]:
            when = f"to begin {meal} from {_clock(earliest)} to {_clock(latest)}" if meal else "once you can be there"
            reasons[number] = f"no match is open for a stay of {own['stay'].min():g} min {when}"
        elif {stop.place for stop in stops if (number, stop.wish) in apart}.issuperset(own["place"].tolist()):
            reasons[number] = "each match within reach serves another meal"
        else:
            more = "one more stay" if number in served else "its stay"
            fault = "does not fit" if is_proved else "was not fitted, before the time limit,"
            reasons[number] = f"{more} of {own['stay'].min():g} min {fault} with the other stops"
    return reasons


def long_waits(problem: TripProblem, trips: Sequence[Trip]) -> Iterator[str]:
    for stop in (stop for trip in trips for stop in trip.stops if stop.begin - stop.arrive > _LONG_WAIT):
        keyword, times = problem.wishes[stop.wish].keyword, f"from {_clock(stop.arrive)} to {_clock(stop.begin)}"
        yield f'The trip waits {times} for "{keyword}". Leave later, add a wish, or raise minute_cost.'


def _clock(minute: float) -> str:
    return "{:02}:{:02}".format(*divmod((round(60 * minute) + 30) // 60 % (24 * 60), 60))
