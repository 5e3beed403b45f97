"""What is wrong, and where."""

import re
from collections.abc import Iterable
from typing import NamedTuple


class Problem(NamedTuple):
    """One fault in one file, table or argument."""

    file: str
    line: int | None
    """From 1, unless the whole file is at fault. In a table it is the row."""
    cause: str
    hint: str | None

    def __str__(self) -> str:
        place = as_arguments(self.file) if self.line is None else f"{self.file}:{self.line}"
        hint = "" if self.hint is None else f"\n  help: {as_arguments(self.hint)}"
        return f"{place}: {self.cause}{hint}"


class Error(Exception):
    """Playalike refused a file, a table or a job. `file` and `line` are those of the first of its `problems`."""

    def __init__(self, problems: Iterable[tuple[str, int | None, str, str | None]]) -> None:
        self.problems = [Problem(*problem) for problem in problems]
        self.file, self.line = self.problems[0].file, self.problems[0].line
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class PlayalikeWarning(UserWarning):
    """Something that you should know, though the job went on. Its one argument is a `Problem`."""


def as_arguments(text: str) -> str:
    """Spells the command's options as this package's arguments, except within a command that is quoted."""
    return re.sub(r"(`[^`]*`)|(?<!\S)--(set [\w.]+=[^\s,;]+|[a-z][a-z-]*)", _as_argument, text)


def _as_argument(found: re.Match[str]) -> str:
    quoted, option = found.groups()
    if quoted:
        return quoted
    if option.startswith("set "):
        return "settings={{{!r}: {!r}}}".format(*option.removeprefix("set ").split("=", 1))
    name = option.replace("-", "_")
    if name.startswith("no_"):
        return f"{name.removeprefix('no_')}=False"
    is_flag = name.startswith("allow_") or name in {"skip_bad", "keep_names", "replace", "grow"}
    return f"{name}=True" if is_flag else {"set": "settings"}.get(name, name)
