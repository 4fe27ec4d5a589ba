"""Tries the policy of shoot.py as a UDP client, with a trainer who sets up each episode.

Start rcssserver or `fuss soccer server` first, with server::synch_mode=true server::coach=true
server::half_time=-1 player::allow_mult_default_type=true. The argument is its port.
"""

import multiprocessing
import socket
import sys

import numpy as np
from fuss_sim import soccer
from stable_baselines3 import PPO

EPISODES, CYCLES = 1000, 100
PORT = int(sys.argv[1]) if len(sys.argv) > 1 else 6000


class Trainer:
    def __init__(self) -> None:
        self.socket = socket.socket(type=socket.SOCK_DGRAM)
        self.socket.settimeout(10)
        self.socket.sendto(b"(init (version 19))\0", ("127.0.0.1", PORT + 1))
        self.socket.connect(self.socket.recvfrom(8192)[1])
        self.send("(eye on)")
        while '"Learners" 2)' not in self.next_sight():
            pass

    def send(self, *commands: str) -> None:
        for command in commands:
            self.socket.send(f"{command}\0".encode())

    def next_sight(self) -> str:
        """Lets the server go on for a cycle."""
        self.send("(done)")
        sight = ""
        while not (message := self.socket.recv(8192).decode()).startswith("(think"):
            sight = message if message.startswith("(see_global") else sight
        return sight

    def episode(self, start: dict[str, float]) -> bool:
        ball = f"(move (ball) {start['ball.x']} {start['ball.y']} 0 0 0)"
        place = f"{start['l2.x']} {start['l2.y']} {np.degrees(start['l2.body'])} 0 0"
        self.send("(change_mode play_on)", "(recover)", "(move (player Learners 1) -50 0)")
        # A player who has been moved needs a few cycles to find the ball again.
        for _ in range(8):
            self.send(ball, f"(move (player Learners 2) {place})")
            self.next_sight()
        for _ in range(CYCLES):
            x, y = map(float, self.next_sight().split("((b) ")[1].split()[:2])
            if not (0 < x < 52.585 and abs(y) < 34):
                return x > 52 and abs(y) < 7.01
        return False


def play() -> None:
    model = PPO.load("shoot", device="cpu")
    soccer.play(
        lambda _, observation, __: model.predict(observation)[0], "shoot", port=PORT, flat=True
    )


def main() -> None:
    multiprocessing.Process(target=play, daemon=True).start()
    trainer, starts = Trainer(), soccer.Worlds("shoot", EPISODES).reset(seed=2_000_000).states
    goals = sum(trainer.episode(dict(zip(soccer.STATE_COLUMNS, it, strict=True))) for it in starts)
    print(f"scores in {goals / EPISODES:.1%} of {EPISODES:,} episodes")


if __name__ == "__main__":
    main()
