"""Runs every example in the README and the manual. examples.py says how they are written."""

import functools
import os
import re
import shutil
from pathlib import Path

import pytest

from examples import CHECKOUT, examples_in, run, run_command

BIN = Path(os.environ.get("VIVACE_BIN", CHECKOUT / "build/release/bin")).resolve()
PAGES = [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/*.md"))]
EXAMPLES = [
    pytest.param(page, example, id=f"{page.name}:{example.line}-{example.language}")
    for page in PAGES
    for example in examples_in(page.read_text())
]
SURROUNDINGS = {
    "BROWSER": "true",
    "TERM": "xterm",
    "SHELL": "bash",
    # Open MPI runs as any user, on any number of cores, and within this machine.
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_oob_tcp_if_include": "lo",
}


@pytest.fixture(scope="session")
def desk_of(tmp_path_factory):
    """Gives a page's folder, and the names of its Python session."""

    @functools.cache
    def desk(page):
        folder = tmp_path_factory.mktemp(page.stem)
        shutil.copytree(Path(__file__).parent / "given", folder, dirs_exist_ok=True)
        shutil.copytree(CHECKOUT / "examples", folder / "examples")
        return folder, {}

    return desk


@pytest.fixture(scope="session")
def installed_package(tmp_path_factory):
    prefix = tmp_path_factory.mktemp("prefix")
    run_command(f"cmake --install '{BIN.parent}/src' --prefix '{prefix}'")
    return next(prefix.rglob("vivace.pc"))


@pytest.mark.parametrize(("page", "example"), EXAMPLES)
def test_an_example(page, example, desk_of, monkeypatch, request):
    folder, names = desk_of(page)
    monkeypatch.chdir(folder)
    monkeypatch.setenv("PATH", str(BIN), prepend=os.pathsep)
    for name, value in SURROUNDINGS.items():
        monkeypatch.setenv(name, value)
    if example.language in ("python", "pycon") and not example.marked("saved as"):
        pytest.importorskip("vivace")
    if example.language == "cpp":
        package = request.getfixturevalue("installed_package")
        monkeypatch.setenv("PKG_CONFIG_PATH", str(package.parent))
    if "vivace-mpi" in example.code and not (BIN / "vivace-mpi").exists():
        pytest.skip("vivace-mpi is not built")
    run(example, names)


@pytest.mark.parametrize(
    "block",
    [
        "```console\n$ echo 1 2\n1\n```",
        "```console\n$ echo 1 2\n2…\n```",
        "```console\n$ echo 1 >&2\n```",
        "```sh\ntrue\nfalse | true\n```",
        "```sh\ntrue # status 5\n```",
        "    echo 1 # prints 2",
        "    ./dev dance",
        "```pycon\n>>> 1 + 1\n3\n```",
        "```\ntrue\n```",
        "```ruby\nputs 1\n```",
        "<!-- not run: -->\n```sh\nfalse\n```",
    ],
)
def test_a_wrong_example_fails(block):
    (example,) = examples_in(f"Some words.\n\n{block}\n")
    with pytest.raises(AssertionError):
        run(example, {})


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors_of(target), f"{path}#{anchor}"
