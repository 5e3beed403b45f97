"""Game agents that play like the people they watched.

    players = playalike.import_logs(states=states, actions=actions)
    model = playalike.learn(playalike.induce(players, hold_out=4), players)
    playalike.score(model, players).next_action_accuracy

`playalike.gym` makes a game of a Gymnasium or PettingZoo environment.
"""

from ._job import configure
from ._native import VERSION
from .agents import Action, Agent, Crowd, Intent
from .errors import Error, PlayalikeWarning, Problem
from .games import Match
from .model import Model
from .pipeline import calibrate, import_logs, induce, judge, learn, run, score
from .recordings import Moment, Recordings, Tables
from .results import Judgement, Score, Summary
from .world import Entity, Route, World

__version__ = VERSION

__all__ = [
    "Action",
    "Agent",
    "Crowd",
    "Entity",
    "Error",
    "Intent",
    "Judgement",
    "Match",
    "Model",
    "Moment",
    "PlayalikeWarning",
    "Problem",
    "Recordings",
    "Route",
    "Score",
    "Summary",
    "Tables",
    "World",
    "calibrate",
    "configure",
    "import_logs",
    "induce",
    "judge",
    "learn",
    "run",
    "score",
]
