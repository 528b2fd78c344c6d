"""`recoskq judge`: a blind comparison of a study's configurations by people."""

import re
import sys
from argparse import SUPPRESS, ArgumentParser, Namespace
from pathlib import Path

from recoskq.cli.options import given
from recoskq.text import printable

SUMMARY = "Let people compare a study's configurations blind, and report on their choices."
USAGE = "recoskq judge {serve STUDY | report JUDGMENTS | simulate STUDY --weights A,B,W} [options]"

_SITTINGS = ("only", "each", "aim")


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION", prog="recoskq judge")
    serve, report, simulate = (
        actions.add_parser(name, help=summary, description=summary, argument_default=SUPPRESS)
        for name, summary in (
            ("serve", "Serve the comparison to participants, or resume it."),
            ("report", "Report on the judgments so far."),
            ("simulate", "Report on simulated participants of known weights."),
        )
    )
    for add in (serve.add_argument, simulate.add_argument):
        add("study", metavar="STUDY", help="a TOML file, or helsinki for the bundled study")
        add("--only", metavar="EXPERIMENT", help="the experiment to compare, if the study has several")
        add("--each", type=int, metavar="N", help="the comparisons for each participant; default: 20")
        add("--aim", choices=("preferences", "weights"), help="weights: pick every second pair to tell most about them")
    add = serve.add_argument
    add("--judgments", metavar="FILE", help="default: beside the study, its name with -judgments.sqlite")
    add("--host", help="the address to listen on; default: 127.0.0.1, this machine only")
    add("--port", type=int, help="default: 8000; 0 takes any free one")
    add("--allow-host", action="append", metavar="NAME", help="a name that leads here; repeatable")
    report.add_argument("judgments", metavar="JUDGMENTS", help="the .sqlite file that the server wrote")
    report.add_argument("--output", "-o", metavar="FOLDER", help="default: beside that file, its name with -report")
    add = simulate.add_argument
    add("--output", "-o", metavar="FOLDER", help="also write the report there")
    add("--weights", required=True, metavar="A,B,W", help="their weights of reach, spread and meaning")
    add("--participants", type=int, metavar="N", help="default: 15")
    add("--noise", type=float, help="how far they misjudge a difference of costs; default: 0.01")
    add("--diversity", type=float, help="how far their own weights scatter, in logarithms; default: 0")
    add("--seed", type=int, help="default: 0")


def run(arguments: Namespace) -> int:
    from recoskq import judgments
    from recoskq.query.values import Weights

    if arguments.action == "serve":
        file = getattr(arguments, "judgments", None) or _file_for(arguments)
        print(printable(f"Judgments go to {file}"), file=sys.stderr)
        judgments.serve(arguments.study, file, **given(arguments, (*_SITTINGS, "host", "port", "allow_host")))
        return 0
    output = getattr(arguments, "output", None)
    if arguments.action == "report":
        file = Path(arguments.judgments)
        output = output or file.parent / f"{file.stem}-report"
        analysis = judgments.analyse(file, output=output)
    else:
        weights = Weights().from_text(arguments.weights)
        crowd = given(arguments, (*_SITTINGS, "participants", "noise", "diversity", "seed"))
        analysis = judgments.simulate(arguments.study, weights, output=output, **crowd)
    print(judgments.as_text(analysis))
    if output:
        print(printable(f"The tables and report.html are in {output}"), file=sys.stderr)
    return 0


def _file_for(arguments: Namespace) -> Path:
    study = Path(arguments.study)
    experiment = [re.sub(r"\W+", "-", arguments.only)] if "only" in arguments else []
    return study.parent / "-".join([study.stem, *experiment, "judgments.sqlite"])
