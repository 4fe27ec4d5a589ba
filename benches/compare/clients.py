"""Players who think for no time, and note when each cycle reaches them."""

import select
import socket
import struct
import time
from collections.abc import Sequence

PATIENCE_S = 10
# Has Linux stamp each datagram as it arrives, so that our own delays do not count.
SO_TIMESTAMPNS = 35
TIMESPEC = struct.Struct("ll")


class Player:
    def __init__(self, port: int, team: str) -> None:
        self.socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self.socket.setsockopt(socket.SOL_SOCKET, SO_TIMESTAMPNS, 1)
        self.server = ("127.0.0.1", port)
        self.team = team
        # In nanoseconds, one for each `sense_body`.
        self.arrivals: list[int] = []

    def fileno(self) -> int:
        return self.socket.fileno()

    def say(self, text: str) -> None:
        self.socket.sendto(text.encode() + b"\0", self.server)

    def join(self, retry_s: float) -> None:
        give_up = time.monotonic() + PATIENCE_S
        while time.monotonic() < give_up:
            self.say(f"(init {self.team} (version 19))")
            if select.select([self], [], [], retry_s)[0]:
                answer, self.server = self.socket.recvfrom(8192)
                if not answer.startswith(b"(init "):
                    raise ConnectionError(f"the answer to init was {answer!r}")
                return
        raise TimeoutError(f"no answer to init on port {self.server[1]}")

    def listen(self) -> None:
        text, [(_, _, stamp)], _, _ = self.socket.recvmsg(8192, socket.CMSG_SPACE(TIMESPEC.size))
        if text.startswith(b"(sense_body"):
            seconds, nanoseconds = TIMESPEC.unpack(stamp)
            self.arrivals.append(seconds * 10**9 + nanoseconds)
            self.say("(dash 40)" if len(self.arrivals) % 3 else "(turn 70)")
        elif text.startswith(b"(think"):
            self.say("(done)")


def join_teams(port: int) -> list[Player]:
    players = [Player(port, team) for team in ("Left", "Right") for _ in range(11)]
    for index, player in enumerate(players):
        player.join(retry_s=1)
        player.say(f"(move {-10 - 3 * (index % 11)} {5 * (index % 11) - 25})(change_view narrow)")
    return players


def play(players: Sequence[Player], cycles: int) -> None:
    """Until each has had so many more cycles."""
    last = max(len(player.arrivals) for player in players) + cycles
    by_descriptor = {player.fileno(): player for player in players}
    with select.epoll() as poller:
        for descriptor in by_descriptor:
            poller.register(descriptor, select.EPOLLIN)
        while any(len(player.arrivals) < last for player in players):
            ready = poller.poll(PATIENCE_S)
            if not ready:
                raise TimeoutError("the server has fallen silent")
            for descriptor, _ in ready:
                by_descriptor[descriptor].listen()
