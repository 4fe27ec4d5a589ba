"""The `fuss` command."""

import os
import signal
import sys

from . import _native
from ._command import OWN_COMMAND, own_path


def main() -> int:
    """Runs the command with this process's arguments, and returns its exit status."""
    # Python's handler would only note the signal, since no Python code runs from here on.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.environ["PATH"] = own_path()
    name = "fuss" if sys.argv[0].endswith("__main__.py") else sys.argv[0]
    return _native.main(OWN_COMMAND, [name, *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
