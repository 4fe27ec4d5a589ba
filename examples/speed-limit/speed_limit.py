"""A new rule for soccer: whoever sends the ball off too fast gives away a free kick."""

from fuss_sim import Cycle, Declaration, Module, Phase
from fuss_sim.soccer import PLAYS, REQUESTS, WORLD, message


class SpeedLimit(Module):
    def __init__(self, limit: float) -> None:
        self.limit = limit  # metres a cycle

    def declare(self, me: Declaration) -> None:
        me.keeps_no_state()
        # After the referee, whose tightness is 100, and before the coach and the proxies.
        phase = me.join_phase(Phase.after("speed-limit", "field", 90))
        phase.wakes_on(PLAYS).reads(WORLD).writes(REQUESTS)

    def cycle(self, cycle: Cycle) -> None:
        world, kicker = cycle.download(WORLD), cycle.download(PLAYS)[-1].player.name
        ball, others = world.ball, {"name": "r" if kicker.startswith("l") else "l"}
        if world.mode.name == "play_on" and ball.vel.x**2 + ball.vel.y**2 > self.limit**2:
            print(f"cycle {world.clock.time}: too fast, {kicker}")
            award = {"pos": ball.pos, "side": others}
            cycle.upload(REQUESTS, message("Request")(sender="speed-limit", ticket=0, award=award))


if __name__ == "__main__":
    SpeedLimit.main()
