"""Each large allocation of a job is refused in turn, those inside libraries too."""

import gzip
import itertools
import os
import subprocess
import zipfile
from pathlib import Path

import pytest
from boards import only_on_linux, skip_if_sanitized, write_random_pbm

REFUSER = """
#include <fcntl.h>
#include <stdlib.h>
void *__libc_malloc(size_t), *__libc_realloc(void *, size_t);
static int turn;
__attribute__((constructor)) static void begin(void) { turn = atoi(getenv("REFUSED")); }
static int refuses(size_t size) { return size >= 16384 && --turn == 0 && creat("refused", 0); }
void *malloc(size_t size) { return refuses(size) ? NULL : __libc_malloc(size); }
void *realloc(void *old, size_t size) { return refuses(size) ? NULL : __libc_realloc(old, size); }
"""


@only_on_linux
@pytest.mark.parametrize(
    "job",
    ["explain a.pbm --json", "run a.rle.gz", "run a.zip", "run a.png --to rle"],
)
def test_the_result_is_right_or_the_memory_is_blamed(vivace, job):
    skip_if_sanitized(vivace)
    compiler = ["c++", "-shared", "-fPIC", "-x", "c", "-", "-o", "refuser.so"]
    subprocess.run(compiler, input=REFUSER, text=True, check=True)
    vivace("render", write_random_pbm("a.pbm", 350, 350), "-o", "a.png")
    text = b"x = 3, y = 1\n" + b"3o$" * 200_000 + b"!"
    Path("a.rle.gz").write_bytes(gzip.compress(text))
    with zipfile.ZipFile("a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.rle", text)
    expected = vivace(*job.split()).stdout

    for turn in itertools.count(1):
        setting = {"LD_PRELOAD": "./refuser.so", "REFUSED": str(turn)}
        process = vivace.start(*job.split(), env=os.environ | setting)
        output, message = process.communicate(timeout=60)
        assert (process.returncode, output) in [(0, expected), (1, "")], message
        assert process.returncode == 0 or "memory" in message.lower()
        if not Path("refused").exists():
            break
        Path("refused").unlink()
    assert turn > 1
