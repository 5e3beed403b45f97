"""What jobs find, in forms that print and that show themselves in a notebook."""

import html
import json
from dataclasses import dataclass
from typing import Any, Literal


def page_as_html(page: str) -> str:
    """In a frame of its own, since a report's styles would otherwise spread to the notebook."""
    style = "width: 100%; height: 48em; border: 0; background: white"
    return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{html.escape(page)}"></iframe>'


@dataclass(frozen=True, repr=False)
class Summary:
    """All that a job found, as the `playalike` command gives it."""

    text: str
    """What the command prints."""
    details: dict[str, Any]
    """What it prints with `--json`."""

    @staticmethod
    def _of(parts: tuple[str, str]) -> "Summary":
        return Summary(parts[0], json.loads(parts[1]))

    def __repr__(self) -> str:
        return self.text.rstrip()


@dataclass(frozen=True, repr=False)
class Score:
    """How well a model predicts players."""

    next_action_accuracy: float | None
    """The share of their next actions or keys that it predicted. None for contexts that predict only axes."""
    best_baseline: float | None
    """The same for the best predictor that needs no model, such as taking the nearest target."""
    summary: Summary

    def __repr__(self) -> str:
        return repr(self.summary)


@dataclass(frozen=True, repr=False)
class Judgement:
    """Whether agents can be told from people. A notebook shows its report."""

    verdict: Literal["distinguishable", "not distinguished", "inconclusive"]
    auc: float | None
    """How well a detector tells ten seconds of one from the other: 0.5 is guessing. None with too few players."""
    report: str
    """One HTML page."""
    summary: Summary

    def __repr__(self) -> str:
        return repr(self.summary)

    def _repr_html_(self) -> str:
        return page_as_html(self.report)
