"""The process of a module with `python = "file:Class"`."""

import os
import sys

from ._importing import find_class
from ._link import connect
from ._module import Host, Module
from ._warm import leave_quickly


def serve(reference: str) -> None:
    # Before it joins, so that a sweep imports it once.
    try:
        kind = find_class(reference, Module)
    except (Exception, SystemExit):
        with connect():
            raise
    with connect() as link:
        Host(kind, link).serve()


if __name__ == "__main__":
    sys.path.insert(0, os.getcwd())
    serve(sys.argv.pop())
    leave_quickly()
