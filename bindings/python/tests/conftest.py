import json
import subprocess
import sys
from pathlib import Path

import pytest

import playalike

PACKAGE = Path(__file__).parents[1]
MEADOW = PACKAGE.parents[1] / "crates/playalike/examples/meadow"


@pytest.fixture(scope="session", autouse=True)
def own_folders(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        folder = tmp_path_factory.mktemp("home")
        patch.setenv("PLAYALIKE_KEY_FILE", str(folder / "pseudonyms.key"))
        patch.setenv("MINARI_DATASETS_PATH", str(folder / "minari"))
        patch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")
        yield


def command(*words):
    """What the installed command prints with --json."""
    printed = subprocess.run(["playalike", "--json", *map(str, words)], check=True, stdout=subprocess.PIPE).stdout
    return {key: value for key, value in json.loads(printed).items() if key != "warnings"}


@pytest.fixture(scope="session")
def kitchen(tmp_path_factory, own_folders):
    folder = tmp_path_factory.mktemp("kitchen")
    command("new", "kitchen", folder)
    return folder


@pytest.fixture(scope="session")
def cooks(kitchen):
    return playalike.Recordings.open(kitchen / "recordings")


@pytest.fixture(scope="session")
def cook(kitchen, cooks):
    return playalike.learn(kitchen / "tree.xml", cooks, hold_out=4)


@pytest.fixture(scope="session")
def gatherers(own_folders):
    return playalike.import_logs(MEADOW / "logs")


@pytest.fixture(scope="session")
def gatherer(gatherers):
    return playalike.learn(MEADOW / "tree.xml", gatherers)
