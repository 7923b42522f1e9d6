"""Uses what this release added, as a script written from its manual would."""

import numpy as np

import vivace

boards = np.arange(2 * 6 * 7).reshape(2, 6, 7) % 5 < 2
later = np.empty_like(boards)
vivace.step(boards, rule=["B3/S23", "B36/S23"], out=later)
print(later.astype(int).tolist())
frames = vivace.trajectory(boards, 20, every=10)
print(frames.shape, frames.dtype, frames.sum())
rows = vivace.step_rows([int(y % 4 == 1)] * 3 for y in range(10**12))
print(next(rows), next(rows))

glider, block = vivace.parse("glider"), vivace.parse("block")
fleet = glider.tiled(10**9, 10**9, 16, 16)
print(fleet.count(glider), fleet.replaced(glider, block).population)
pair = vivace.union([glider, glider.rotated(1).translated(20, 0)])
print([(match.bounds, match.orientation, match.phase) for match in pair.find(glider)])
print((pair ^ glider).population, glider <= pair, glider.isdisjoint(pair))
print(len({glider.advanced(n).rotated(n).canonical() for n in range(8)}))
print(glider.envelope(8).population)
print([(one.name, one.bounds, one.pattern.population) for one in pair.objects()])

wire = vivace.Pattern().replace(rule="WireWorld").with_cells([(1, 0), (2, 0)], state=3)
wire = wire.with_cells([(0, 0)], state=1).advanced(1)
print(wire.states, wire.state(0, 0), wire.cells(state=1), wire.to_numpy().tolist())
print(vivace.parse("x = 3, y = 1, rule = LifeHistory\n3A!", keep_states=True).advanced(1).to_list())

print(glider.parent(2).advanced(2) == glider, vivace.Pattern([[1]]).parent())
print(sorted(found.identify().name for found in vivace.search((3, 3), 1)))
blinker = vivace.parse("blinker").identify()
print(blinker.min_rule, blinker.max_rule, blinker.mod, blinker.volatility, blinker.symmetry)
hunt = vivace.census(20, seed="demo", symmetry="D4_+1", samples=3, longest=1, haul="haul.txt")
print(hunt.longest, hunt.samples["xs4_33"], hunt.growth)
print(issubclass(vivace.TimeLimitError, TimeoutError))
print(issubclass(vivace.MemoryLimitError, MemoryError))
