"""The process of a module with `python = "file:Class"`."""

import os
import sys

from ._importing import find_class
from ._link import connect
from ._module import Host, Module

if __name__ == "__main__":
    sys.path.insert(0, os.getcwd())
    with connect() as link:
        Host(find_class(sys.argv.pop(), Module), link).serve()
