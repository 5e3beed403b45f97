import runpy

import nbclient
import nbformat
from conftest import PACKAGE
from gymnasium.utils.env_checker import check_env


def test_the_tutorial_goes_from_a_dataframe_to_a_verdict(tmp_path):
    notebook = nbformat.read(PACKAGE.parents[1] / "docs/tutorials/python.ipynb", as_version=4)
    nbclient.NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    shown = [output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])]
    reports = [it for it in shown if "<iframe" in it.get("text/html", "")]
    assert len(reports) == 2
    assert "distinguish" in reports[1]["text/plain"]


def test_flower_hunter_is_a_gymnasium_environment():
    check_env(runpy.run_path(str(PACKAGE / "examples/flowers_env.py"))["FlowersEnv"](), skip_render_check=True)
