"""Compare a soccer server with recordings of rcssserver 19.0.0."""

import argparse
import signal
import sys
from collections.abc import Callable
from pathlib import Path

from . import commands
from .case import ROOT, Case, CaseError, find, greeting
from .play import play

_AGREEING_RUNS = 3


def main() -> int:
    arguments = _parser().parse_args()
    # Leave by an exception, so that the server is ended too.
    signal.signal(signal.SIGPIPE, lambda *_: sys.exit(1))
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    try:
        cases = find(arguments.cases, arguments.names)
        if arguments.command == "show":
            for case in cases:
                commands.show(case)
            return 0
    except CaseError as error:
        print(f"conform: {error}", file=sys.stderr)
        return 2
    _, trouble = play(greeting(), arguments.server)
    if trouble:
        print(f"FAIL every case: the server does not admit one player\n     {trouble}")
        print(f"0 passed, {len(cases)} failed")
        return 1
    if arguments.command == "check":
        return _for_each(cases, lambda case: commands.check(case, arguments.server))
    runs = max(arguments.runs, _AGREEING_RUNS)
    return _for_each(cases, lambda case: commands.record(case, arguments.server, runs))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__)
    subparsers = parser.add_subparsers(dest="command", required=True)
    check = subparsers.add_parser("check", help="compare a server with the recordings")
    record = subparsers.add_parser("record", help="write recordings from the reference server")
    show = subparsers.add_parser("show", help="print recordings as transcripts")
    record.add_argument("--runs", type=int, default=_AGREEING_RUNS, help="runs that must agree")
    for command in (check, record):
        command.add_argument("--server", required=True, metavar="CMD", help="starts the server")
    for command in (check, record, show):
        command.add_argument("--cases", type=Path, default=ROOT / "cases", metavar="DIR")
        count = "+" if command is show else "*"
        command.add_argument("names", nargs=count, metavar="NAME", help="a case name or a glob")
    return parser


def _for_each(cases: list[Case], action: Callable[[Case], list[str]]) -> int:
    """Apply an action that returns complaints, and report on each case and on the whole."""
    failed = 0
    for case in cases:
        try:
            complaints = action(case)
        except CaseError as error:
            complaints = [str(error)]
        failed += bool(complaints)
        print("FAIL" if complaints else "ok  ", case.name, flush=True)
        for line in complaints:
            print(f"     {line}", flush=True)
    print(f"{len(cases) - failed} passed, {failed} failed")
    return 1 if failed else 0
