"""Checking the numbers that the native side takes. `what` names the argument, for the message."""

import numbers
from datetime import timedelta
from typing import SupportsIndex, TypeAlias

Time: TypeAlias = float | timedelta

U64 = range(2**64)
I32 = range(-(2**31), 2**31)


def whole(number: SupportsIndex, allowed: range, what: str) -> int:
    is_whole = isinstance(number, numbers.Integral)
    if is_whole and int(number) in allowed:
        return int(number)
    advice = f"Give a whole number from {allowed[0]} to {allowed[-1]}."
    raise (ValueError if is_whole else TypeError)(f"{what} is {number!r}. {advice}")


def seconds(time: Time, what: str) -> float:
    if isinstance(time, timedelta):
        return time.total_seconds()
    # Asking for `numbers.Real` alone takes ten times as long.
    if not isinstance(time, (float, int, numbers.Real)):
        raise TypeError(f"{what} is {time!r}. Give a time as seconds or a timedelta.")
    return time


def nanoseconds(time: Time, what: str) -> int:
    count: float
    if isinstance(time, timedelta):
        count = time // timedelta(microseconds=1) * 1000
    else:
        count = seconds(time, what) * 10**9
    if not 0 <= count < 2**64:
        raise ValueError(f"{what} is {time}. Give seconds, from 0 up to 584 years.")
    return round(count)
