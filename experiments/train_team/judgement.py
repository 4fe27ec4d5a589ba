"""The network of the team's `judgement.rs`, and how it learns by temporal differences."""

import json
from typing import NamedTuple, Self

import lessons as sign
import torch
from lessons import KEPT, LOST, SCORED, Lessons
from torch import Tensor
from torch.nn import Linear, ReLU, Sequential
from torch.nn.functional import cross_entropy

# What is left after a cycle of a later goal, and of trust in what happened over what was expected.
DISCOUNT, TRACE = 0.993, 0.97
# A goal against us is discounted more slowly while they have the ball.
CONCEDING = 0.6
# A sweep draws as many choices as there are, and then the returns are worked out again.
SWEEPS, BATCH_SIZE, RATE = 5, 2048, 1.5e-3
LEAST_STAKE = 0.02


class Verdict(NamedTuple):
    # By outcome.
    log_odds: Tensor
    onward: Tensor
    stake: Tensor


class Judgement:
    def __init__(self) -> None:
        self.layers = {"first": Linear(sign.SIGNS, 32), "second": Linear(32, 16)}
        self.layers["last"] = Linear(16, 3)
        first, second, last = self.layers.values()
        # Untrained, it trusts the forecast, and takes the ball to be worth half of the stake.
        last.weight.data *= 0.1
        last.bias.data = torch.tensor([0.0, 0.0, 0.5])
        self.network = Sequential(first, ReLU(), second, ReLU(), last)
        self.loss = torch.tensor([-0.7, 0.1])

    @classmethod
    def read(cls, text: str) -> Self:
        judgement, content = cls(), json.loads(text)
        for name, layer in judgement.layers.items():
            rows = torch.tensor(content[name])
            layer.weight.data, layer.bias.data = rows[:-1].T.contiguous(), rows[-1]
        judgement.loss = torch.tensor(content["loss"])
        return judgement

    def text(self) -> str:
        parts = {name: torch.vstack([it.weight.T, it.bias]) for name, it in self.layers.items()}
        parts["loss"] = self.loss
        content = {name: it.double().round(decimals=4).tolist() for name, it in parts.items()}
        return json.dumps(content).replace("], ", "],\n") + "\n"

    def judge(self, signs: Tensor) -> Verdict:
        keeping, scoring, share = self.network(signs).T
        foreseen = 3 * signs[:, [sign.KEEPING, sign.SCORING]]
        log_odds = [torch.zeros(len(signs)), foreseen[:, 0] + keeping, foreseen[:, 1] + scoring]
        danger = promise(-50 * signs[:, sign.END_X], 30 * signs[:, sign.END_Y])
        stake = LEAST_STAKE + signs[:, sign.PROMISE_AT_END] / 4 + danger
        return Verdict(torch.stack(log_odds, 1), share * stake, stake)

    def expected_goals(self, lessons: Lessons) -> float:
        signs = torch.from_numpy(lessons.signs)
        chances = self.judge(signs).log_odds.detach().softmax(1)[:, SCORED]
        return float(chances @ (1 - signs[:, sign.TAKES_TWO]))

    def returns(self, lessons: Lessons) -> Tensor:
        """The goals that came of each choice, blended with those that later choices promised."""
        signs, rewards, cycles, ahead = map(
            torch.from_numpy, [lessons.signs, lessons.rewards, lessons.cycles, lessons.ahead]
        )
        with torch.no_grad():
            log_odds, onward, _ = self.judge(signs)
        chances, setbacks = log_odds.softmax(1).T, stakes_of_loss(signs) @ self.loss
        worths = chances[SCORED] + chances[KEPT] * onward + chances[LOST] * setbacks
        later = torch.arange(len(ahead)) + ahead
        left, trust = DISCOUNT**cycles * (ahead > 0), TRACE**cycles
        goals = torch.where(rewards < 0, -(DISCOUNT ** (CONCEDING * cycles)), rewards)
        returns, share = goals + left * (1 - trust) * worths[later], left * trust
        # Each pass doubles the number of later choices that count.
        for _ in range(8):
            returns, share = returns + share * returns[later], share * share[later]
            later = later[later]
        return returns

    def learn(self, lessons: Lessons) -> None:
        signs, outcomes = torch.from_numpy(lessons.signs), torch.from_numpy(lessons.outcomes)
        # Choices that went wrong, or lead near their goal, are drawn more often and weigh less.
        is_rare = (outcomes != KEPT) | (signs[:, sign.PROMISE_AT_END] > 0.45)
        weights = 1 / (1 + is_rare / is_rare.float().mean() / 2)
        batches = len(signs) // BATCH_SIZE + 1
        optimiser = torch.optim.AdamW(self.network.parameters(), RATE, weight_decay=0.03)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda batch: min(1, 2.02 - 2 * batch / (SWEEPS * batches))
        )
        for _ in range(SWEEPS):
            returns = self.returns(lessons)
            self.loss = fit_loss(signs[outcomes == LOST], returns[outcomes == LOST])
            drawn = torch.multinomial(1 / weights, batches * BATCH_SIZE, replacement=True)
            for rows in drawn.split(BATCH_SIZE):
                batch = signs[rows]
                # It must judge at a glance too.
                batch[::2, sign.SEQUEL :] = 0
                log_odds, onward, stake = self.judge(batch)
                surprise = cross_entropy(log_odds, outcomes[rows], reduction="none")
                error = (outcomes[rows] == KEPT) * 10 * (onward - returns[rows]) ** 2 / stake
                optimiser.zero_grad()
                ((surprise + error) * weights[rows]).mean().backward()
                optimiser.step()
                schedule.step()


def stakes_of_loss(signs: Tensor) -> Tensor:
    return signs[:, [sign.DANGER, sign.PROMISE_NOW]] / torch.tensor([5, 4])


def fit_loss(signs: Tensor, returns: Tensor) -> Tensor:
    """By least squares, in which a larger stake allows a larger error."""
    stakes = stakes_of_loss(signs)
    weights = (0.03 + stakes.sum(1, keepdim=True)).rsqrt()
    return torch.linalg.lstsq(stakes * weights, returns[:, None] * weights).solution[:, 0]


def promise(x: Tensor, y: Tensor) -> Tensor:
    """As in the team's `odds.rs`."""
    depth = 52.5 - x
    for_a_shot, for_an_attack = (depth - 3).clamp(min=0).hypot(1.1 * y), depth.hypot(0.5 * y)
    return 0.3 / (1 + for_a_shot / 88) ** 8 + 0.1 / (1 + for_an_attack / 360) ** 8
