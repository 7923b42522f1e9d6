"""`vivace devices` and `--engine gpu`, on PoCL alone, so that all machines agree."""

import ctypes
import json
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
from boards import only_on_linux

CONDA_POCL = Path(os.environ.get("CONDA_PREFIX", "/"), "etc/OpenCL/vendors/pocl.icd")
POCL = CONDA_POCL if CONDA_POCL.exists() else Path("/etc/OpenCL/vendors/pocl.icd")
BOARD = "[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]"
ON_GPU = ("run", BOARD, "--engine", "gpu")

pytestmark = only_on_linux


@pytest.fixture(autouse=True)
def pocl_only(vivace, monkeypatch):
    probe = subprocess.run(vivace.command("devices"), capture_output=True, text=True, check=False)
    if "this build has no gpu engine" in probe.stderr:
        pytest.skip("built without OpenCL")
    if not POCL.exists():
        pytest.skip("needs PoCL")
    monkeypatch.setenv("OCL_ICD_VENDORS", str(POCL))


def test_lists_devices_by_number(vivace, monkeypatch):
    monkeypatch.setenv("POCL_DEVICES", "pthread basic")
    devices = [json.loads(line) for line in vivace("devices", "--json").stdout.splitlines()]
    assert [(d["device"], d["kind"], d["usable"], d["default"]) for d in devices] == [
        (0, "cpu", True, True),
        (1, "cpu", True, False),
    ]
    lines = vivace("devices").stdout.splitlines()
    assert lines[::2] == [f"0  {devices[0]['name']} (default)", f"1  {devices[1]['name']}"]
    assert "Portable Computing Language" in lines[1]


def test_steps_a_matrix(vivace):
    done = vivace(*ON_GPU)
    assert json.loads(done.stdout) == [[0, 0, 0], [1, 0, 1], [0, 1, 1], [0, 1, 0]]
    assert done.stderr.startswith("note: the gpu engine is running on a CPU, device 0")
    assert not vivace(*ON_GPU, "--quiet").stderr


@pytest.mark.parametrize("edges", ["dead", "wrap"])
def test_a_board_of_many_tiles_equals_the_dense_engine(vivace, edges):
    vivace("soup", "1500x2100", "--seed", "gpu", "-o", "soup.pbm")
    job = ("soup.pbm", "-n", 101, "--edges", edges)
    gpu = vivace.info(*job, "--engine", "gpu", "--device", 0)
    assert gpu["engine"] == "gpu"
    assert gpu["digest"] == vivace.info(*job, "--engine", "dense")["digest"]


def test_an_interrupted_run_is_saved_whole(vivace):
    vivace("soup", "300x200", "--seed", "gpu", "-o", "soup.pbm")
    process = vivace.start(
        "run",
        "soup.pbm",
        "-n",
        "1e15",
        "--engine",
        "gpu",
        "--checkpoint",
        "c.rle",
        "--checkpoint-every",
        "0.05",
        "-o",
        "out.pbm",
    )
    deadline = time.monotonic() + 100
    while not Path("c.rle").exists():
        assert process.poll() is None, process.stderr.read()
        assert time.monotonic() < deadline
        time.sleep(0.02)
    process.send_signal(signal.SIGINT)
    assert process.wait(timeout=30) == 130
    saved = vivace.info("c.rle")
    assert saved["digest"] == vivace.info("soup.pbm", "-n", saved["generation"])["digest"]


def test_a_device_that_is_not_there(vivace):
    assert "no device 7" in vivace.error(*ON_GPU, "--device", 7)


@pytest.mark.skipif("CONDA_PREFIX" in os.environ, reason="does not apply under conda's RPATH")
def test_an_unloadable_library_stops_only_the_gpu_engine(vivace, monkeypatch):
    Path("libOpenCL.so.1").write_text("not a library")
    monkeypatch.setenv("LD_LIBRARY_PATH", os.getcwd())
    assert "cannot load the OpenCL library" in vivace.error(*ON_GPU)
    assert "cannot load the OpenCL library" in vivace.error("devices")
    assert vivace.info(BOARD, "-n", 1)["population"] == 5


def test_no_driver(vivace, monkeypatch):
    Path("vendors").mkdir()
    monkeypatch.setenv("OCL_ICD_VENDORS", str(Path("vendors").resolve()))
    assert "no OpenCL driver" in vivace.error(*ON_GPU)
    assert "no OpenCL driver" in vivace.error("devices")


def test_no_device(vivace, monkeypatch):
    monkeypatch.setenv("POCL_DEVICES", "none")
    assert "but no device" in vivace.error(*ON_GPU)


def test_too_little_device_memory(vivace, monkeypatch):
    monkeypatch.setenv("POCL_MEMORY_LIMIT", "1")  # GiB
    message = vivace.error("info", "glider", "--size", "100000x100000", "--engine", "gpu")
    assert "for two buffers of 1.3" in message
    assert "dense engine" in message


def test_a_driver_that_miscompiles_is_refused(vivace, monkeypatch):
    # Every work-group then does the work of the first.
    monkeypatch.setenv("POCL_EXTRA_BUILD_FLAGS", "-Dget_group_id=get_global_offset")
    assert "disagrees with the CPU" in vivace.error(*ON_GPU)


def test_a_system_that_refuses_executable_memory_gives_the_same_cells(vivace):
    def deny_new_code():
        set_mdwe, refuse_exec_gain = 65, 1
        ctypes.CDLL(None).prctl(set_mdwe, refuse_exec_gain, 0, 0, 0)  # From Linux 6.3.

    vivace("soup", 512, "--seed", "a", "--rule", "B3/S2-i34q", "-o", "a.pbm")
    job = ["run", "a.pbm", "-n", 3000, "--engine", "dense", "--to", "rle"]
    assert vivace(*job, preexec_fn=deny_new_code).stdout == vivace(*job).stdout
