"""What a study found, as tidy tables."""

import itertools
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from recoskq.errors import SpecError, listed, quoted
from recoskq.evaluation.best import best_names, choose_best, criteria_for
from recoskq.evaluation.caveats import evident_caveats
from recoskq.evaluation.drawing import rendered
from recoskq.evaluation.figures import figures_of
from recoskq.evaluation.file_names import stems
from recoskq.evaluation.findings import Findings, Row
from recoskq.evaluation.metrics import COMPARED, Measured
from recoskq.evaluation.plan import Configuration, Section
from recoskq.evaluation.report import as_html
from recoskq.evaluation.statistics import Bootstrap
from recoskq.evaluation.terminal import as_text
from recoskq.evaluation.units import Outcome

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Up to this many configurations, `comparisons` has every pair.
ALL_PAIRS_UP_TO = 20

# These settings share their names with what is measured.
_COLUMNS = {"cost": "cost_type", "semantic": "semantic_type"}


class Results:
    """Each table is a list of dictionaries, which `pandas.DataFrame` takes as it is.

    `summary` has a row for each configuration, `rows` for each of its queries, `keywords` for each keyword,
    `comparisons` for each pair of configurations and metric, and `scaling` for each axis and size. `failures`
    says what could not run, and `record` holds the seed, the versions, and each experiment's best and caveats.
    """

    def __init__(self, sections: list[Section], outcomes: Mapping[str, Outcome], record: Row) -> None:
        self._sections, self._outcomes = sections, outcomes
        self.failures = [
            {**_names(section, each), "axis": unit.axis or None, "size": unit.size or None, "error": error}
            | {"optional": any(label in section.optional for label in each.labels.values())}
            for section, each in self._configurations()
            for unit in (each.unit, *each.scaling)
            # A configuration that fails would fail at every size too.
            if (error := outcomes[unit.key].error) and not (unit.axis and outcomes[each.unit.key].error)
        ]
        self._compared = [_Compared(section, outcomes, record["seed"]) for section in sections]
        self.findings = list(map(_Compared.findings, self._compared, stems_of(sections)))
        self.summary = [row for findings in self.findings for row in findings.summary]
        self.comparisons = [row for findings in self.findings for row in findings.comparisons]
        self.scaling = [row for findings in self.findings for row in findings.scaling]
        self.record = {**record, "experiments": [each.about for each in self.findings], "failures": self.failures}

    @property
    def rows(self) -> list[Row]:
        return [
            {**_described(section, each), **_without("verdicts", row)}
            for section, each in self._configurations()
            for row in self._outcomes[each.unit.key].rows
        ]

    @property
    def keywords(self) -> list[Row]:
        return [
            {**_names(section, each), "query": row["query"], **_without("ranking", verdict)}
            for section, each in self._configurations()
            for row in self._outcomes[each.unit.key].rows
            for verdict in row["verdicts"]
        ]

    def _configurations(self) -> Iterator[tuple[Section, Configuration]]:
        return ((section, each) for section in self._sections for each in section.configurations)

    def compare(self, configuration: str, baseline: str) -> list[Row]:
        """Rows as in `comparisons`, for any two configurations, from each experiment that has both."""
        for name in (configuration, baseline):
            if name not in (known := dict.fromkeys(row["configuration"] for row in self.summary)):
                raise SpecError(f"There are no results of {quoted(name)}. Choose from: {listed(known)}.")
        both = [each for each in self._compared if {configuration, baseline} <= set(each.names)]
        if not both:
            raise SpecError(f"No experiment has both {quoted(configuration)} and {quoted(baseline)}. Put them in one.")
        return [row for each in both for row in each.rows(each.names.index(configuration), each.names.index(baseline))]

    def drawn(self) -> Iterator[tuple[tuple[str, str], "Figure"]]:
        """Each figure, with its section's stem and its kind."""
        return (((each.stem, kind), figure) for each in self.findings for kind, figure in figures_of(each).items())

    def figures(self) -> dict[str, "Figure"]:
        """The figures as Matplotlib's objects, by the names of their files."""
        return {"-".join(key): figure for key, figure in self.drawn()}

    def __repr__(self) -> str:
        return as_text(self.findings, self.failures)

    def html(self) -> str:
        """The report, as one page that needs no other file."""
        return as_html(self.findings, self.record, {key: rendered(figure, "svg") for key, figure in self.drawn()})


class _Compared:
    """A section's configurations that ran, known by their numbers, with one set of resamples for them all."""

    def __init__(self, section: Section, outcomes: Mapping[str, Outcome], seed: int) -> None:
        self._section, self._outcomes = section, outcomes
        self._done = [each for each in section.configurations if outcomes[each.unit.key].rows]
        self._measured = [Measured(outcomes[each.unit.key].rows, each.unit.settings) for each in self._done]
        self._bootstrap = Bootstrap(len(section.configurations[0].unit.queries), seed)
        self.names = [each.name for each in self._done]

    def _compare(self, own: int, baseline: int, metric: str) -> Row | None:
        return self._measured[own].compare(self._measured[baseline], metric, self._bootstrap)

    def rows(self, own: int, baseline: int) -> list[Row]:
        names = {**_names(self._section, self._done[own]), "baseline": self.names[baseline]}
        return [names | row for metric in COMPARED if (row := self._compare(own, baseline, metric))]

    def findings(self, stem: str) -> Findings:
        section, done, about = self._section, self._done, _about(self._section)
        summary = [
            {**_described(section, each), "equal_coverage": own.covers_as(self._measured[0])}
            | own.summary(self._bootstrap)
            for each, own in zip(done, self._measured, strict=True)
        ]
        varied = [factor for factor, labels in about["settings"].items() if len(labels) > 1]
        criteria = [section.best_by] if section.best_by else criteria_for(about, varied)
        about["best"] = choose_best(summary, criteria, self._compare)
        best = best_names(about)
        summary = [row | {"best": row["configuration"] in best} for row in summary]
        comparisons = [
            row
            for baseline, own in itertools.combinations(range(len(done)), 2)
            if len(done) <= ALL_PAIRS_UP_TO
            or baseline == 0
            or best[:1] in ([self.names[baseline]], [self.names[own]])
            or len(done[baseline].labels.items() - done[own].labels.items()) == 1
            for row in self.rows(own, baseline)
        ]
        scaling = [
            {**_described(section, each), "axis": unit.axis, "size": unit.size, **row}
            for each in section.configurations
            for unit in each.scaling
            for row in self._outcomes[unit.key].rows
        ]
        return Findings(stem, about, summary, comparisons, scaling)


def stems_of(sections: Sequence[Section]) -> list[str]:
    """What each section's files are named after: its experiment, and its data and queries if that has several."""
    counts = Counter(section.experiment for section in sections)
    return stems(
        each.experiment if counts[each.experiment] == 1 else f"{each.experiment} {each.data} {each.queries}"
        for each in sections
    )


def _without(name: str, row: Row) -> Row:
    return {key: value for key, value in row.items() if key != name}


def _names(section: Section, configuration: Configuration) -> Row:
    names = {"experiment": section.experiment, "data": section.data, "queries": section.queries}
    return {**names, "configuration": configuration.name}


def _described(section: Section, configuration: Configuration) -> Row:
    labels = {_COLUMNS.get(factor, factor): label for factor, label in configuration.labels.items()}
    return {**_names(section, configuration), **labels}


def _about(section: Section) -> Row:
    first = section.configurations[0]
    places, queries = first.unit.places, first.unit.queries
    truths = [truth for query in queries for truth in query.truths.values()]
    return {
        "experiment": section.experiment,
        "data": section.data,
        "queries": section.queries,
        "credit": places.credit,
        "planar": places.planar,
        "place_count": len(places),
        "query_count": len(queries),
        "keyword_count": sum(len(query.keywords) for query in queries),
        "labelled": len(truths),
        "answerable": sum(truth.answerable for truth in truths),
        "graded": len({grade for truth in truths for grade, _ in truth.counts}) > 1,
        "depth": first.unit.depth,
        "caveats": [*section.caveats, *evident_caveats(queries)],
        "settings": {
            factor: list(dict.fromkeys(each.labels[factor] for each in section.configurations))
            for factor in first.labels
        },
    }
