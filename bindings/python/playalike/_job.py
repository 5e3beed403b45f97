"""Progress bars, warnings and threads for the work that the native module does."""

import inspect
import os
import sys
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from tqdm import tqdm

from . import _native
from .errors import PlayalikeWarning, Problem

Result = TypeVar("Result")

MOST_WARNINGS = 20


@dataclass
class _Settings:
    threads: int = 0
    progress: bool | None = None


_settings = _Settings()


def configure(*, threads: int | None = None, progress: bool | None = None) -> None:
    """Sets how all later jobs run. Neither setting changes any result.

    Args:
        threads: How many to use. The default, 0, is one for each core.
        progress: Whether to show bars. By default they show in a terminal or a notebook.
    """
    if threads is not None:
        if not 0 <= threads <= 1024:
            raise ValueError(f"threads must be from 0 to 1024, not {threads}")
        _settings.threads = threads
    if progress is not None:
        _settings.progress = progress


def progress_bar(label: str, total: int) -> "tqdm[Any]":
    is_watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    shows = is_watched if _settings.progress is None else _settings.progress
    layout = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}"
    return tqdm(desc=label, total=total, bar_format=layout, leave=False, delay=0.3, miniters=0, disable=not shows)


class _Listener:
    def __init__(self) -> None:
        self.problems: list[Problem] = []
        self.stage: tuple[str, tqdm[Any]] | None = None

    def progress(self, label: str, share: float) -> None:
        if self.stage is None or self.stage[0] != label:
            self.close()
            self.stage = label, progress_bar(label, 100)
        bar = self.stage[1]
        bar.update(int(100 * share) - bar.n)

    def warn(self, problem: tuple[str, int | None, str, str | None]) -> None:
        self.problems.append(Problem(*problem))

    def note(self, message: str) -> None:
        tqdm.write(message, file=sys.stderr)

    def close(self) -> None:
        if self.stage is not None:
            self.stage[1].close()


def run(work: Callable[[_native.Job], Result], *, on_one_thread: bool = False) -> Result:
    listener = _Listener()
    try:
        return work(_native.Job(listener, 1 if on_one_thread else _settings.threads))
    finally:
        listener.close()
        shown, rest = listener.problems[:MOST_WARNINGS], listener.problems[MOST_WARNINGS:]
        if rest:
            shown.append(Problem("warnings", None, f"and {len(rest)} more", None))
        for problem in shown:
            warn(problem)


def warn(problem: Problem) -> None:
    warnings.warn(PlayalikeWarning(problem), stacklevel=_level_of_caller())


def _level_of_caller() -> int:
    """So that a warning points at the user's own line."""
    frame, level, package = inspect.currentframe(), 0, os.path.dirname(__file__) + os.sep
    while frame is not None and frame.f_code.co_filename.startswith(package):
        frame, level = frame.f_back, level + 1
    return level
