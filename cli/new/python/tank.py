"""A tank that gains its inflow, and leaks a share of what it holds."""

from fuss_sim import Cycle, Declaration, Module, Phase, Value

LEVEL = Value("level", float)  # litres
INFLOW = Value("inflow", float)  # litres a minute


class Tank(Module):
    """The module."""

    def __init__(self, leak: float) -> None:
        """Takes the module's `parameters` in the scenario."""
        self.leak = leak

    def declare(self, me: Declaration) -> None:
        """Runs every minute."""
        me.keeps_no_state()  # all is in blocks, so it can be restarted at any time
        me.join_phase(Phase.timer("tank", 60)).reads(INFLOW).updates(LEVEL)

    def cycle(self, cycle: Cycle) -> None:
        """Moves the level on by a minute."""
        cycle.upload(LEVEL, cycle.download(LEVEL) * (1 - self.leak) + cycle.download(INFLOW))
