"""What a study found, as tidy tables."""

import itertools
from collections.abc import Iterator, Mapping

from recoskq.evaluation.findings import Findings, Row
from recoskq.evaluation.metrics import Measured
from recoskq.evaluation.plan import Configuration, Section
from recoskq.evaluation.statistics import Bootstrap
from recoskq.evaluation.terminal import as_text
from recoskq.evaluation.units import Outcome

# These settings share their names with what is measured.
_COLUMNS = {"cost": "cost_type", "semantic": "semantic_type"}


class Results:
    """Each table is a list of dictionaries, which `pandas.DataFrame` takes as it is.

    `summary` has a row for each configuration, `rows` for each of its queries, `keywords` for each keyword,
    `comparisons` for each pair of configurations and metric, and `scaling` for each axis and size. `failures`
    says what could not run, and `record` holds the seed and the versions.
    """

    def __init__(self, sections: list[Section], outcomes: Mapping[str, Outcome], record: Row) -> None:
        self._sections, self._outcomes = sections, outcomes
        self.failures = [
            {**_names(section, each), "axis": unit.axis or None, "size": unit.size or None, "error": error}
            for section, each in self._configurations()
            for unit in (each.unit, *each.scaling)
            # A configuration that fails would fail at every size too.
            if (error := outcomes[unit.key].error) and not (unit.axis and outcomes[each.unit.key].error)
        ]
        self.findings = [self._findings(section, record["seed"]) for section in sections]
        self.summary = [row for findings in self.findings for row in findings.summary]
        self.comparisons = [row for findings in self.findings for row in findings.comparisons]
        self.scaling = [row for findings in self.findings for row in findings.scaling]
        self.record = {**record, "experiments": [each.about for each in self.findings], "failures": self.failures}

    @property
    def rows(self) -> list[Row]:
        return [
            {**_described(section, each), **{key: value for key, value in row.items() if key != "verdicts"}}
            for section, each in self._configurations()
            for row in self._outcomes[each.unit.key].rows
        ]

    @property
    def keywords(self) -> list[Row]:
        return [
            {**_names(section, each), "query": row["query"], **verdict}
            for section, each in self._configurations()
            for row in self._outcomes[each.unit.key].rows
            for verdict in row["verdicts"]
        ]

    def _configurations(self) -> Iterator[tuple[Section, Configuration]]:
        return ((section, each) for section in self._sections for each in section.configurations)

    def _findings(self, section: Section, seed: int) -> Findings:
        bootstrap = Bootstrap(len(section.configurations[0].unit.queries), seed)
        done = [
            (each, Measured(rows, each.unit.settings))
            for each in section.configurations
            if (rows := self._outcomes[each.unit.key].rows)
        ]
        summary = [
            {**_described(section, each), "equal_coverage": own.covers_as(done[0][1]), **own.summary(bootstrap)}
            for each, own in done
        ]
        comparisons = [
            {**_names(section, each), "baseline": baseline.name, **row}
            for (baseline, other), (each, own) in itertools.combinations(done, 2)
            if baseline is done[0][0] or len(baseline.labels.items() - each.labels.items()) == 1
            for row in own.compare(other, bootstrap)
        ]
        scaling = [
            {**_described(section, each), "axis": unit.axis, "size": unit.size, **row}
            for each in section.configurations
            for unit in each.scaling
            for row in self._outcomes[unit.key].rows
        ]
        return Findings(_about(section), summary, comparisons, scaling)

    def __repr__(self) -> str:
        return as_text(self.findings, self.failures)

    def html(self) -> str:
        """The report, as one page that needs no other file."""
        from recoskq.evaluation.report import as_html

        return as_html(self.findings, self.failures, self.record)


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
        "answerable": sum(bool(truth.ways) for truth in truths),
        "settings": {
            factor: list(dict.fromkeys(each.labels[factor] for each in section.configurations))
            for factor in first.labels
        },
    }
