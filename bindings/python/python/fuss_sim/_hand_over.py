"""The launch command of a host on Ray. It leaves its streams to the listener at the path that it is given,
and lasts until that hangs up. It is run as a script, so that it starts at once."""

import socket
import sys

if __name__ == "__main__":
    with socket.socket(socket.AF_UNIX) as listener:
        listener.connect(sys.argv[1])
        # The launcher's one socket is both standard input and output.
        socket.send_fds(listener, [b"."], [sys.stdin.fileno(), sys.stderr.fileno()])
        listener.recv(1)
