"""The packages that only some calls need."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def extra(name: str) -> Iterator[None]:
    """Around an import, so that its failure says what to install."""
    try:
        yield
    except ModuleNotFoundError as error:
        advice = f"this needs {error.name}. Install it with: pip install 'fuss-sim[{name}]'"
        raise ModuleNotFoundError(advice, name=error.name) from error
