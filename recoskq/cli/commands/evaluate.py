"""`recoskq evaluate`: runs a study."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

import recoskq
from recoskq.cli import BAD_INPUT
from recoskq.cli.options import add_workers, given
from recoskq.text import printable

SUMMARY = "Run a study that compares configurations, and write its report, tables and figures."
USAGE = "recoskq evaluate STUDY [--output FOLDER] [options]"


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 if all ran; 2 for bad input, or if a configuration failed. The others are kept."
    add = parser.add_argument
    add("study", metavar="STUDY", help="a TOML file, or helsinki for the bundled study")
    add("--output", "-o", metavar="FOLDER", help="default: beside the study, its name with -results")
    add("--only", action="append", metavar="EXPERIMENT", help="run only this experiment; may be repeated")
    add("--fresh", action="store_true", help="measure again what an earlier run has finished")
    add("--seed", type=int, help="in place of the study's")
    add_workers(parser)


def run(arguments: Namespace) -> int:
    from recoskq.evaluation.terminal import as_text, failure_line

    # The results go beside the study's file, so that two which are both called study.toml keep them apart.
    study = Path(arguments.study)
    output = Path(getattr(arguments, "output", study.parent / f"{study.stem}-results"))
    results = recoskq.evaluate(
        arguments.study, output=output, **given(arguments, ("only", "fresh", "seed", "workers", "scheduler"))
    )
    print(as_text(results.findings))
    for failure in results.failures:
        print("recoskq:", printable(failure_line(failure)), file=sys.stderr)
    print(printable(f"report.html, the tables and the figures are in {output}"), file=sys.stderr)
    return BAD_INPUT if any(not failure["optional"] for failure in results.failures) else 0
