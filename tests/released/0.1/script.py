"""Uses the package as a script written against this release would."""

import pickle

import numpy as np

import vivace

board = [[0, 1, 0], [0, 0, 1], [1, 1, 1], [0, 0, 0]]
print(vivace.step(board), board)
stack = np.arange(2 * 6 * 7).reshape(2, 6, 7) % 5 < 2
print(vivace.step(stack, 3, rule="B36/S23", edges="wrap", threads=1, populations=True).tolist())
print(stack.astype(int).tolist())

glider = vivace.parse("bo$2bo$3o!")
print(repr(glider), glider.bounds, glider.digest, glider.cells(), (1, 0) in glider)
print(bool(vivace.Pattern()), vivace.Pattern(board).size, vivace.Pattern(board).grid)
pair = glider | glider.rotated(1).flipped_x().flipped_y().translated(20, 3)
print((pair & glider) == glider, (pair - glider).population, pair.cropped((0, 0, 2, 3)).to_list())
print((glider.replace(rule="HighLife") | glider).rule)
torus = pair.replace(size=(30, 9), edges="wrap", generation=5, comments="a pair")
print(torus.with_cells([(0, 0)]).with_cells([(5, 5)], False).to_string())
print(torus.advanced(10**20, engine="auto", memory="64M").to_string("cells"))
torus.save("torus.mc.gz")
print(vivace.read("torus.mc.gz") == torus == pickle.loads(pickle.dumps(torus)))
print(glider.to_numpy().dtype, glider.to_png(scale=2)[:4])

universe = vivace.Universe(vivace.parse("acorn"), engine="sparse", threads=1)
universe.advance(1000, progress=lambda done, total: None)
print(universe.generation, universe.population, universe.bounds, universe.snapshot().digest)

ship = vivace.parse("lwss").identify()
print(ship.kind, ship.period, ship.dx, ship.dy, ship.speed, ship.apgcode, ship.name, ship.heat)
ash = vivace.soup(16, seed="demo", edges="none").identify(limit=50_000)
print(ash.kind, ash.settles_at, ash.objects)
print(vivace.soup(9, 9, seed=3, density=0.3, symmetry="D8").digest)
found = vivace.census(20, seed="demo")
print(found.soups, found.objects, found.names["xs4_33"], found.unsettled)

for wrong in (lambda: vivace.step([[2]]), lambda: glider.advanced(1e6), lambda: vivace.read("no")):
    try:
        wrong()
    except (vivace.Error, TypeError, OSError) as error:
        print(type(error).__name__)
