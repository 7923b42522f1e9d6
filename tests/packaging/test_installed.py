"""The installed program, its man page, and its completions in the real shells."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


@pytest.fixture
def vivace(run, prefix):
    return lambda *arguments: run(prefix / "bin/vivace", *arguments).stdout


def test_the_program_runs(vivace):
    assert json.loads(vivace("run", "[[1,1],[1,0]]")) == [[1, 1], [1, 1]]


@needs("man")
def test_the_man_page_has_all_that_the_help_has(run, prefix, vivace):
    environment = os.environ | {"MANWIDTH": "200", "LC_ALL": "C.UTF-8"}
    shown = run("man", "--warnings", "-l", prefix / "share/man/man1/vivace.1", env=environment)
    assert shown.stderr == ""
    listed = vivace("--help").partition("Commands:\n")[2].partition("\n\n")[0]
    commands = re.findall(r"^  (\w+)", listed, re.MULTILINE)
    assert "run" in commands
    for command in commands:
        section = re.search(rf"^VIVACE {command.upper()}\n(.*?)^\S", shown.stdout, re.M | re.S)[1]
        for text in re.findall(r"--[a-z-]+|(?<=\n  )vivace .*", vivace(command, "--help")):
            assert text in section


BASH = """
source "$1/bash-completion/completions/vivace"
read -ra COMP_WORDS <<<"$2."
COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
COMP_WORDS[COMP_CWORD]=${COMP_WORDS[COMP_CWORD]%.}
_vivace
printf '%s\\n' "${COMPREPLY[@]}"
"""

FISH = """
source $argv[1]/fish/vendor_completions.d/vivace.fish
complete -C $argv[2] | cut -f1
"""

# Zsh completes only at a prompt, so one is started in a terminal, and Tab is made to report.
ZSH = r"""
cat >.setup <<END
fpath=($1/zsh/site-functions \$fpath)
autoload compinit && compinit -uD
report() { zle complete-word; print -r -- \${\${(z)BUFFER}[-1]} >.found; exit }
zle -N report && bindkey '^I' report && print READY
END
zmodload zsh/zpty
zpty shell zsh -fi
zpty -w shell 'source ./.setup'
zpty -r shell output '*READY*'
zpty -wn shell "$2"$'\t'
zpty -r shell >/dev/null
cat .found
"""


@pytest.mark.parametrize(
    "shell",
    [
        ["bash", "-c", BASH, "bash"],
        pytest.param(["fish", "--no-config", "-c", FISH], marks=needs("fish")),
        pytest.param(["zsh", "-fc", ZSH, "zsh"], marks=needs("zsh")),
    ],
    ids=lambda shell: shell[0],
)
@pytest.mark.parametrize(
    ("typed", "completed"),
    [
        ("vivace ru", "run"),
        ("vivace run --unt", "--until"),
        ("vivace run glider --engine sp", "sparse"),
        ("vivace info -n 5 gosp", "gosper-gun"),
        ("vivace --generate zs", "zsh"),
        ("vivace info myp", "mypattern.rle"),
        ("vivace run -o myp", "mypattern.rle"),
    ],
)
def test_completion(run, prefix, tmp_path, shell, typed, completed):
    (tmp_path / "mypattern.rle").touch()
    environment = os.environ | {"HOME": str(tmp_path), "PATH": f"{prefix}/bin:{os.environ['PATH']}"}
    done = run(*shell, prefix / "share", typed, cwd=tmp_path, env=environment)
    assert done.stdout.rstrip("=\n") == completed


def test_the_translations_from_bgolly(run, prefix, tmp_path):
    page = (Path(__file__).parents[2] / "docs/coming-from.md").read_text()
    lines = re.findall(r"\| `vivace (.*)` \|", page)
    (tmp_path / "in.rle").write_text("x = 3, y = 3\nbo$2bo$3o!\n")
    assert len(lines) > 5
    for line in lines:
        run(prefix / "bin/vivace", *line.split(), cwd=tmp_path)
