"""The jobs of the `playalike` command, with the same results. Each writes files only if it is given an `output`."""

from __future__ import annotations

import os
import pathlib
import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypedDict

from . import _job, _native, _tables
from ._json import dumps
from .errors import Problem
from .games import AnyGame, PythonGame, Source, as_game
from .model import AnyModel, Model, as_list, as_model
from .recordings import AnyRecordings, Path, Recordings, Tables, as_recordings
from .results import Judgement, Score, Summary

if TYPE_CHECKING:
    from typing_extensions import Unpack

HoldOut: TypeAlias = int | float | str | Iterable[str] | None
"""The groups of players to set aside: a number of them, a share such as 0.25, or their names."""


class Checks(TypedDict, total=False):
    """What to accept in recordings. By default, whatever would mislead is refused or left out."""

    allow_unseen: bool
    """Names that look like misspellings of the game's, and inputs that a recording lacks."""
    allow_mixed: bool
    """Synthetic players together with people."""
    allow_odd_times: bool
    """Times that do not look like seconds."""
    allow_no_terrain: bool
    """No terrain, though players walk around something."""
    allow_repeats: bool
    """The same play, as often as it is given."""
    keep_names: bool
    """Addresses and other text that identifies a player, which then reach the model."""


def import_logs(
    *logs: Any,
    settings: Mapping[str, Any] | None = None,
    output: Path | None = None,
    played_by: Source = "person",
    skip_bad: bool = False,
    keep_names: bool = False,
    key: Path | None = None,
    game: str | None = None,
    demo_maps: Iterable[Path] = (),
    demo_players: Iterable[str] = (),
    **tables: Any,
) -> Recordings:
    """Makes recordings from a game's logs. It guesses what each column means, and checks the guess.

        playalike.import_logs(states=states, actions=actions, settings={"speed": 4, "reach": 1.5})

    Args:
        logs: Tables, dictionaries of tables by name, or the paths of files and folders. A `.toml` is the mapping.
        tables: Tables of pandas, Polars, Arrow or Spark. The name says what each holds, as a file's would.
        settings: Those of the mapping. Where the data leaves doubt, the error names the one to give.
        output: A folder for the recordings, the mapping and a preview.
        played_by: Who was at the controls, unless the tables say.
        skip_bad: Leaves out the rows that cannot be read, and counts them.
        keep_names: Keeps players' names and personal text, in place of pseudonyms.
        key: The secret file from which pseudonyms are made. The default is the command's.
        game: A built-in game, if the files are logs in its own format.
        demo_maps: For Quake II, folders with the demos' maps.
        demo_players: For Quake II, the only players to take.
    """
    paths = [pathlib.Path(log) for log in logs if isinstance(log, str | os.PathLike)]
    named = [*tables.items()]
    for number, log in enumerate(logs, start=1):
        if not isinstance(log, str | os.PathLike):
            named += log.items() if isinstance(log, Mapping) else [(f"table {chr(ord('a') + number - 1)}", log)]
    files = [(f"{name}.parquet", it) for name, table in named if (it := _tables.to_parquet(name, table))]
    if named:
        if not files or any(path.is_dir() for path in paths):
            raise ValueError("beside tables, name files and no folder" if files else "no table has any row")
        files += [(str(path), path.read_bytes()) for path in paths]
        files += [("mapping.toml", log.mapping) for log in logs if isinstance(log, Tables)]
    if any(isinstance(log, Tables) for log in logs):
        # Their mapping keeps names, but the user may since have joined real ones to them.
        settings = {"keep_names": keep_names, **(settings or {})}
    options = {
        "game": game,
        "output": output,
        "settings": [_setting(name, it) for name, it in (settings or {}).items()],
        "played_by": played_by,
        "skip_bad": skip_bad,
        "keep_names": keep_names,
        "key": key,
        "maps": [demo_maps] if isinstance(demo_maps, str | os.PathLike) else list(demo_maps),
        "players": as_list(demo_players),
    }
    native, summary = _job.run(lambda job: _native.import_logs(job, paths, files, dumps(options)))
    return Recordings(native, Summary._of(summary))


def induce(recordings: AnyRecordings, *, hold_out: HoldOut = None, seed: int = 1, **checks: Unpack[Checks]) -> Model:
    """Writes a readable tree from recordings alone or, if they hold only controls, contexts.

    Args:
        hold_out: Groups to keep out of the tree. `learn` then holds the same ones out.
        seed: Seeds the choice of those groups.
    """
    options = dumps({"hold_out": _hold_out(hold_out), "seed": seed, "checks": _known(checks)})
    play = as_recordings(recordings)._native
    native, summary = _job.run(lambda job: _native.induce(job, play, options))
    return Model(native, Summary._of(summary))


def learn(
    behavior: AnyModel,
    recordings: AnyRecordings,
    *,
    hold_out: HoldOut = None,
    output: Path | None = None,
    preset: Literal["default", "paper"] = "default",
    modifiers: Iterable[str] | None = None,
    movement: bool = True,
    grow: bool = False,
    seed: int = 1,
    **checks: Unpack[Checks],
) -> Model:
    """Learns how players depart from a tree, or what they press in each context.

    Args:
        behavior: A tree's or contexts' file, or what `induce` gave.
        hold_out: Groups to set aside. `score` and `judge` then use only those. The default is those that were
            kept out of an induced behavior.
        output: The model's folder. An earlier model there is replaced only once the new one is whole.
        preset: What plays best, or the papers to the letter.
        modifiers: The only ones that may be inserted, such as `["Delay", "SetPreference"]`.
        movement: Whether a tree's agents also learn how players move.
        grow: Whether first to add branches and conditions that the tree lacks.
        seed: Seeds the networks' first weights, and the choice of held-out groups.
    """
    written, play = as_model(behavior), as_recordings(recordings)
    if hold_out is None:
        hold_out = [group for group in written.held_out if group in play.groups]
    options = {
        "output": output,
        "hold_out": _hold_out(hold_out),
        "preset": preset,
        "modifiers": None if modifiers is None else as_list(modifiers),
        "movement": movement,
        "grow": grow,
        "seed": seed,
        "checks": _known(checks),
    }
    native, summary = _job.run(lambda job: _native.learn(job, written._native, play._native, dumps(options)))
    model = Model(native, Summary._of(summary))
    if written.summary is not None and (seen := sorted(set(model.held_out) - set(written.held_out))):
        cause = f"`{seen[0]}` was not kept out of the induced behavior, so a test on that group is too optimistic"
        _job.warn(Problem("hold_out", None, cause, "give `hold_out` to `induce` alone"))
    return model


def score(model: AnyModel, recordings: AnyRecordings, **checks: Unpack[Checks]) -> Score:
    """Tests how well a model predicts players. If it held some out, only those count."""
    options, tested, play = dumps(_known(checks)), as_model(model)._native, as_recordings(recordings)._native
    accuracy, baseline, summary = _job.run(lambda job: _native.score(job, tested, play, options))
    return Score(accuracy, baseline, Summary._of(summary))


def calibrate(
    game: AnyGame,
    model: AnyModel,
    recordings: AnyRecordings,
    *,
    ticks: int | None = None,
    seed: int = 1,
    world: Path | None = None,
    **checks: Unpack[Checks],
) -> Model:
    """Plays a model, and gives it with the dials by which its agents fare as the people do. It saves nothing.

    Args:
        ticks: About how many the agents may play in all. The default, 8 million, is slow in a Python game.
        seed: The same seed gives the same dials.
        world: The file of a built-in game's world.
    """
    options = dumps({"ticks": ticks, "seed": seed, "checks": _known(checks)})
    arguments = as_game(game, world), as_model(model)._native, as_recordings(recordings)._native
    native, summary = _job.run(
        lambda job: _native.calibrate(job, *arguments, options), on_one_thread=isinstance(game, PythonGame)
    )
    return Model(native, Summary._of(summary))


def run(
    game: AnyGame,
    model: AnyModel,
    *,
    matches: int = 10,
    seed: int = 1,
    maps: Iterable[str] = (),
    players: int | None = None,
    seconds: float | None = None,
    rate: int | None = None,
    crowd: bool = False,
    world: Path | None = None,
    keep_recordings: bool = True,
    output: Path | None = None,
    replace: bool = False,
    allow_unseen: bool = False,
) -> Recordings:
    """Lets a model's agents play, and gives their recordings, whose `outcomes()` say how they fared.

    Args:
        matches: How many to play on each map.
        seed: The same seed gives the same matches.
        maps: The only maps to play on.
        players: How many agents play a match. The game has a default for this, for `seconds` and for `rate`.
        seconds: When a match is cut off.
        rate: Ticks a second, for a game that can tick at any rate.
        crowd: Whether agents take turns to decide, as those of a `Crowd` do.
        world: The file of a built-in game's world.
        keep_recordings: False gives only the `summary`, for matches that are too large to record.
        output: A folder for the recordings, where they replace the same model's with the same seed.
        replace: Also replaces another model's matches there. A person's recording is never replaced.
        allow_unseen: Accepts names in the behavior that look like misspellings of the game's.
    """
    options = {
        "matches": matches,
        "seed": seed,
        "maps": as_list(maps),
        "players": players,
        "seconds": seconds,
        "rate": rate,
        "crowd": crowd,
        "keep_recordings": keep_recordings,
        "output": output,
        "replace": replace,
        "allow_unseen": allow_unseen,
    }
    arguments = as_game(game, world), as_model(model)._native, dumps(options)
    native, summary = _job.run(lambda job: _native.run(job, *arguments), on_one_thread=isinstance(game, PythonGame))
    return Recordings(native, Summary._of(summary))


def judge(
    people: AnyRecordings,
    agents: AnyRecordings,
    *,
    training: AnyRecordings | None = None,
    model: AnyModel | None = None,
    output: Path | None = None,
    seed: int = 1,
) -> Judgement:
    """Tests whether agents can be told from people. If their model held some people out, only those count.

    Args:
        training: What the agents learned from, which they must not copy, if it is not among the people.
        model: The agents' model, if their recordings do not say whom it learned from.
        output: A file for the report. Only an earlier judgement is replaced.
        seed: Seeds the folds, the permutations and the control populations.
    """
    sides = as_recordings(people)._native, as_recordings(agents)._native
    teachers = None if training is None else as_recordings(training)._native
    taught, options = (
        None if model is None else as_model(model)._native,
        dumps({"output": output, "seed": seed}),
    )
    auc, report, parts = _job.run(lambda job: _native.judge(job, *sides, teachers, taught, options))
    summary = Summary._of(parts)
    return Judgement(summary.details["verdict"], auc, report, summary)


def _setting(name: str, value: Any) -> str:
    """As the command's `--set` takes it."""
    if isinstance(value, list | tuple | set):
        value = ",".join(map(str, value))
    return f"{name}={value if isinstance(value, str) else dumps(value)}"


def _hold_out(given: HoldOut) -> list[Any]:
    if isinstance(given, bool):
        raise TypeError("`hold_out` is a number of groups, a share such as 0.25, or their names")
    if given is None:
        return []
    if isinstance(given, str):
        return [float(given[:-1]) / 100 if re.fullmatch(r"\d+(\.\d+)?%", given) else given]
    return list(given) if isinstance(given, Iterable) else [given]


def _known(checks: Checks) -> Checks:
    if unknown := checks.keys() - Checks.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    return checks
