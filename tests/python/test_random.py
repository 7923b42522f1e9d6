import pickle
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from oracle import later, random_cells

import vivace

ROOT = Path(__file__).parents[2]
NOTHING_CHANGES = "B/S012345678"


def stepped(cells, generations, **options):
    out = np.empty_like(cells)
    vivace.step(cells, generations, out=out, **options)
    return out


@pytest.mark.parametrize(("synchrony", "noise"), [(0.9, 0), (0.5, 0.1), (1, 0.003)])
def test_the_generator_in_the_manual_is_the_one_that_runs(synchrony, noise):
    manual = {}
    exec(
        re.search(r"```python\n(.*?)```", (ROOT / "docs/random.md").read_text("utf-8"), re.S)[1],
        manual,
    )
    boards = random_cells(2, 2, 1100)
    found = stepped(boards, 1, synchrony=synchrony, noise=noise, rng=2**64 - 1, start=7)
    for index, (board, ruled) in enumerate(zip(boards, later(boards), strict=True)):
        for y in range(2):
            updated, flipped = manual["row"](2**64 - 1, index, 7, y, 1100, synchrony, noise)
            assert np.array_equal(found[index, y], np.where(updated, ruled[y], board[y]) ^ flipped)


def test_one_seed_gives_the_same_cells_by_every_way():
    start = random_cells(40, 70)
    chances = {"synchrony": 0.8, "noise": 0.001, "rng": 5}
    whole = stepped(start, 30, **chances)
    assert np.array_equal(stepped(stepped(start, 10, **chances), 20, start=10, **chances), whole)
    assert np.array_equal(stepped(np.asfortranarray(start), 30, **chances), whole)
    assert np.array_equal(vivace.trajectory(start, 30, 15, **chances)[-1], whole)
    twins = stepped(np.stack([start, start]), 30, **chances)
    assert np.array_equal(twins[0], whole)
    assert not np.array_equal(twins[1], whole)

    universe = vivace.Universe(vivace.Pattern(start), **chances)
    universe.advance(30)
    assert np.array_equal(universe.snapshot().to_numpy(), whole)


def test_with_no_seed_or_a_generator_each_call_draws_afresh():
    start = random_cells(40, 70)

    def two_calls(rng):
        return [stepped(start, 1, synchrony=0.5, rng=rng).tolist() for _ in range(2)]

    for first, second in two_calls(None), two_calls(np.random.default_rng(1)):
        assert first != second
    assert two_calls(np.random.default_rng(1)) == two_calls(np.random.default_rng(1))
    with pytest.raises(TypeError, match="rng must be an int, a NumPy Generator or None"):
        stepped(start, 1, noise=0.5, rng=1.5)
    with pytest.raises(vivace.Error, match="noise= is 2, but"):
        stepped(start, 1, noise=2)


def test_a_pickled_universe_goes_on_as_it_would_have():
    universe = vivace.Universe(vivace.soup(50, seed="a"), synchrony=0.7)
    universe.advance(5)
    twin = pickle.loads(pickle.dumps(universe))
    for each in universe, twin:
        each.advance(5)
    assert twin.seed == universe.seed
    assert twin.snapshot() == universe.snapshot()


@pytest.mark.parametrize(
    ("option", "chance"),
    [("synchrony", 0.9), ("synchrony", 0.02), ("noise", 0.3), ("noise", 0.007), ("noise", 5e-4)],
)
def test_cells_are_chosen_evenly_and_independently(option, chance):
    rule = NOTHING_CHANGES if option == "noise" else "B/S"
    alive = np.ones((4, 250, 2100), np.uint8)
    chosen, next_time = (
        stepped(alive, 1, rule=rule, rng=1, start=start, **{option: chance}) == 0
        for start in (0, 1)
    )

    def is_likely(events, probability):
        spread = (probability * (1 - probability) / events.size) ** 0.5
        return abs(events.mean() - probability) < 4.5 * spread + 2 / events.size

    assert is_likely(chosen, chance)
    assert all(is_likely(chosen[..., x::64], chance) for x in range(64))
    assert all(is_likely(chosen[..., x], chance) for x in (0, 1023, 1024, 2099))
    for one, other in [
        (chosen, next_time),
        (chosen[::2], chosen[1::2]),
        (chosen[:, ::2], chosen[:, 1::2]),
        (chosen[..., ::2], chosen[..., 1::2]),
        (chosen[..., :64], chosen[..., 64:128]),
    ]:
        assert is_likely(one & other, chance**2)


@pytest.mark.parametrize(("synchrony", "noise"), [(0.5, 0), (0.95, 0.005), (1, 0.05)])
def test_density_and_activity_agree_with_a_plain_simulation(synchrony, noise):
    rng = np.random.default_rng(1)
    plain = random_cells(60, 32, 32)
    ours = vivace.step(
        plain.copy(),
        40,
        edges="wrap",
        synchrony=synchrony,
        noise=noise,
        rng=1,
        populations=True,
        activity=True,
    )
    for _ in range(40):
        before = plain
        plain = np.where(rng.random(plain.shape) < synchrony, later(plain, wrap=True), plain)
        plain = plain ^ (rng.random(plain.shape) < noise)
    for series, cells in zip(ours, [plain, plain != before], strict=True):
        one, other = series[:, -1], cells.sum((1, 2))
        assert abs(one.mean() - other.mean()) < 4 * ((one.var() + other.var()) / 60) ** 0.5


@pytest.mark.parametrize("shape", [(20, 70), (2, 300, 8, 9), (1200, 1200)])
def test_activity(shape):
    start = random_cells(*shape)
    if shape == (1200, 1200):
        start[9:] = start[:, 9:] = 0  # Nearly empty, and so run on tiles.
    frames = vivace.trajectory(start, 6)
    expected = (frames[..., 1:, :, :] != frames[..., :-1, :, :]).sum((-1, -2))
    assert np.array_equal(vivace.step(start, 6, activity=True), expected)
    assert vivace.step(start, 0, activity=True).shape == (*shape[:-2], 0)


def test_the_example_finds_the_transition():
    command = [sys.executable, ROOT / "examples/asynchronous.py", "--small", "plot.svg"]
    said = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert 0.88 < float(re.search(r"transition .* ([\d.]+)\n", said)[1]) < 0.95
    assert "<svg" in Path("plot.svg").read_text("utf-8")
