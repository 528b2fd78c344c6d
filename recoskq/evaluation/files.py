"""The files that a study writes."""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from recoskq.evaluation import trec
from recoskq.evaluation.drawing import FORMATS, rendered
from recoskq.evaluation.figures import FIGURES
from recoskq.evaluation.file_names import stems
from recoskq.evaluation.findings import Findings
from recoskq.evaluation.latex import as_latex
from recoskq.evaluation.output_folder import Folder
from recoskq.evaluation.plan import Section
from recoskq.evaluation.report import as_html
from recoskq.evaluation.results import Results, stems_of
from recoskq.evaluation.tables import TABLES, tables_of
from recoskq.evaluation.units import Outcome

# Each file, and the attribute of `Results` that it holds.
_CSV = {"results.csv": "rows", **{f"{name}.csv": name for name in ("keywords", "summary", "comparisons", "scaling")}}
_SUBFOLDERS = ("tables", "figures", "trec")


def possible_files(sections: Sequence[Section]) -> Iterator[str]:
    """All that the study may write, so that a file of the user's is noticed before the work begins."""
    yield from (*_CSV, "run.json", "report.html")
    for section, stem in zip(sections, stems_of(sections), strict=True):
        yield from (_latex_file(stem, kind) for kind in TABLES)
        yield from (_figure_file(stem, kind, format_) for kind in FIGURES for format_ in FORMATS)
        yield from _trec_files(stem, section)


def _latex_file(stem: str, kind: str) -> str:
    return f"tables/{stem}-{kind}.tex"


def _figure_file(stem: str, kind: str, format_: str) -> str:
    return f"figures/{stem}-{kind}.{format_}"


def _trec_files(stem: str, section: Section) -> list[str]:
    runs = [f"{run}.run" for run in stems(each.name for each in section.configurations)]
    return [f"trec/{stem}/{name}" for name in ("topics.tsv", "qrels.txt", *runs)]


def write_files(results: Results, sections: Sequence[Section], outcomes: Mapping[str, Outcome], folder: Folder) -> None:
    for name, attribute in _CSV.items():
        folder.write_table(name, getattr(results, attribute))
    folder.write_lines("run.json", [json.dumps(results.record, indent=2), "\n"])
    svgs = {}
    for (stem, kind), figure in results.drawn():
        for format_ in FORMATS:
            content = rendered(figure, format_)
            folder.write_bytes(_figure_file(stem, kind, format_), content)
            if format_ == "svg":
                svgs[stem, kind] = content
    folder.write_lines("report.html", [as_html(results.findings, results.record, svgs)])
    for section, findings in zip(sections, results.findings, strict=True):
        _write_latex(findings, folder)
        _write_trec(section, findings.stem, outcomes, folder)
    folder.remove_outdated(_SUBFOLDERS)


def _write_latex(findings: Findings, folder: Folder) -> None:
    about = findings.about
    subject = f"{about['experiment']}, with {about['query_count']:,} queries on {about['data']}"
    for kind, table in tables_of(findings).items():
        text = as_latex(table, subject, f"{findings.stem}-{kind}", about["caveats"] if kind == "quality" else ())
        folder.write_lines(_latex_file(findings.stem, kind), [text])


def _write_trec(section: Section, stem: str, outcomes: Mapping[str, Outcome], folder: Folder) -> None:
    topics, qrels, *run_files = _trec_files(stem, section)
    unit, runs = section.configurations[0].unit, [outcomes[each.unit.key].rows for each in section.configurations]
    folder.write_lines(topics, trec.topic_lines(unit.queries))
    if any(query.truths for query in unit.queries):
        folder.write_lines(qrels, trec.qrels_lines(unit.places, unit.queries, runs, unit.depth))
    for name, rows in zip(run_files, runs, strict=True):
        if rows:
            folder.write_lines(name, trec.run_lines(rows, Path(name).stem))
