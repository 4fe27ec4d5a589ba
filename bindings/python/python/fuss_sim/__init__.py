"""Write the modules of a FUSS simulation in Python, and run simulations.

A module is a subclass of `Module`, or any program that calls `connect` and keeps its own loop.
`run` starts a scenario, and returns its logs.
"""

from ._blocks import Channel, Table, Value
from ._codecs import Array
from ._cycle import Cycle
from ._declaration import Declaration, Membership, Phase
from ._link import Link, connect
from ._module import Module
from ._native import VERSION as __version__
from ._native import Error, Random, RunError
from ._runs import Log, Result, run

__all__ = [
    "Array",
    "Channel",
    "Cycle",
    "Declaration",
    "Error",
    "Link",
    "Log",
    "Membership",
    "Module",
    "Phase",
    "Random",
    "Result",
    "RunError",
    "Table",
    "Value",
    "__version__",
    "connect",
    "run",
]
