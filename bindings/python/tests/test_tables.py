import pandas as pd
import polars as pl
import pyarrow.csv
import pytest
from conftest import MEADOW

import playalike

SETTINGS = {
    "game": "meadow",
    "speed": 3,
    "reach": 1,
    "open_ground": True,
    "vanish": False,
    "trust": ["facing", "walls"],
}


def imported(read):
    tables = {name: read(MEADOW / f"logs/{name}.csv") for name in ("states", "actions", "players")}
    return playalike.import_logs(**tables, settings=SETTINGS, played_by="script")


def files_of(recordings, folder):
    recordings.save(folder)
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def untidy_pandas(file):
    """With categories, and an index that filtering has left with gaps."""
    frame = pd.read_csv(file)
    frame = frame.astype({name: "category" for name in frame.select_dtypes(exclude="number")})
    return frame.set_axis([row * row for row in range(len(frame))])


@pytest.mark.parametrize(
    "read",
    [
        pd.read_csv,
        untidy_pandas,
        lambda file: pd.read_csv(file, index_col=0),
        pl.read_csv,
        lambda file: pl.read_csv(file).with_columns(pl.col(pl.String).cast(pl.Categorical)),
        pyarrow.csv.read_csv,
        lambda file: pyarrow.csv.read_csv(file).to_reader(max_chunksize=100),
    ],
)
def test_a_table_gives_what_its_file_does(read, tmp_path):
    from_files = playalike.import_logs(*(MEADOW / "logs").glob("*.csv"), settings=SETTINGS, played_by="script")
    assert len(from_files) > 1
    assert files_of(imported(read), tmp_path / "tables") == files_of(from_files, tmp_path / "files")


def test_recordings_come_back_from_their_tables(gatherers, tmp_path):
    again = playalike.import_logs(gatherers.tables(), keep_names=True)
    assert files_of(again, tmp_path / "again") == files_of(gatherers, tmp_path / "first")


def test_names_that_are_joined_to_those_tables_get_pseudonyms(gatherers):
    tables = gatherers.tables()
    tables["players"] = tables["players"].to_pandas().assign(name="Ann Example", group=None, source="person")
    (group,) = playalike.import_logs(tables).groups
    assert group.startswith("player-")


@pytest.mark.parametrize("unit", ["ms", "us", "ns"])
def test_a_timedelta_is_seconds_and_an_empty_table_is_none(unit):
    times = pd.to_timedelta(range(0, 20_000, 100), unit="ms").as_unit(unit)
    states = pd.DataFrame({"time": times, "id": 1, "kind": "hero", "x": range(200), "y": 0, "wait": times[::-1]})
    recordings = playalike.import_logs(states=states, actions=pd.DataFrame(columns=["time", "verb"]))
    first, second, *_ = recordings.replay(0)
    assert (second.time - first.time, first.world[1].attributes) == (0.1, {"wait": 19.9})


def test_a_bad_cell_is_named_by_its_table_and_row():
    states = pd.DataFrame({"time": ["0.1", "0.2", "soon", "0.4"], "id": 1, "kind": "hero", "x": [0, 1, 2, 3], "y": 0})
    with pytest.raises(playalike.Error, match="soon") as caught:
        playalike.import_logs(states=states)
    assert (caught.value.file, caught.value.line) == ("states.parquet", 3)
    with pytest.raises(TypeError, match="import_logs"):
        playalike.learn(MEADOW / "tree.xml", states)
    with pytest.raises(TypeError, match="`setings` is no option"):
        playalike.import_logs(states=states, setings={})


def test_habits_samples_and_candidates_agree(gatherer):
    habits = gatherer.habits().to_pandas().set_index("modifier")
    samples, candidates = gatherer.samples().to_pandas(), gatherer.candidates().to_pandas()
    assert samples.groupby("modifier").intervened.sum().to_dict() == habits.interventions.to_dict()
    assert habits.rate.between(0.01, 1).all()
    chosen = candidates[candidates.chosen].set_index("sample").entity
    assert len(chosen) > 100
    assert (samples.set_index("sample").chosen[chosen.index] == chosen).all()


def test_outcomes_are_those_of_the_summary(cook):
    played = playalike.run("kitchen", cook, matches=3, maps="cramped_room")
    outcomes = pl.from_arrow(played.outcomes())
    assert (outcomes.height, set(outcomes["source"])) == (6, {"agent"})
    assert outcomes["score"].mean() == pytest.approx(
        played.summary.details["outcomes"]["score"]["cramped_room"]["mean"]
    )
    assert outcomes["score"].min() > 0
