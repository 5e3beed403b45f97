"""Gymnasium and PettingZoo environments as games, models as their policies, and Minari datasets as recordings."""

from ._episode import Scene
from ._keys import Forward, Turn, Verb, Walk
from .datasets import import_minari
from .game import Game
from .policy import Policy

__all__ = ["Forward", "Game", "Policy", "Scene", "Turn", "Verb", "Walk", "import_minari"]
