"""Random rule strings of every kind, and the suffixes of every grid."""

import base64

HENSEL_LETTERS = ["", "ce", "aceikn", "aceijknqry", "aceijknqrtwyz"]
GRIDS = [
    "",
    ":P{w},{h}",
    ":T{w},{h}",
    ":T{w}+{shift},{h}",
    ":T{w},{h}-{shift}",
    ":K{w}*,{h}",
    ":K{w},{h}*",
    ":K{w}*+1,{h}",
    ":K{w},{h}*+1",
    ":C{w},{h}",
    ":S{w}",
    ":T{w},0",
    ":P0,{h}",
]


def counts(rng, lowest, highest, lettered=False):
    text = ""
    for count in range(lowest, highest + 1):
        if rng.random() < 0.45:
            letters = HENSEL_LETTERS[min(count, 8 - count)] if lettered else ""
            chosen = "".join(rng.sample(letters, rng.randrange(len(letters)))) if letters else ""
            text += f"{count}{rng.choice(['', '-']) if chosen else ''}{chosen}"
    return text


def map_rule(rng, entries):
    # Entry 0 stays clear: B0 is a kind of its own.
    table = rng.getrandbits(entries - 1).to_bytes(entries // 8, "big")
    return "MAP" + base64.b64encode(table).decode()


RULES = {
    "life": lambda rng: "B3/S23",
    "totalistic": lambda rng: f"{counts(rng, 0, 8)}/{counts(rng, 1, 8)}",
    "b0": lambda rng: f"B0{counts(rng, 1, 8)}/S{counts(rng, 0, 8)}",
    "von-neumann": lambda rng: f"B{counts(rng, 0, 4)}/S{counts(rng, 0, 4)}V",
    "hexagonal": lambda rng: f"B{counts(rng, 0, 6)}/S{counts(rng, 0, 6)}H",
    "hensel": lambda rng: f"B{counts(rng, 0, 8, True)}/S{counts(rng, 0, 8, True)}",
    "map": lambda rng: map_rule(rng, rng.choice([512, 128, 32])),
    "wolfram": lambda rng: f"W{2 * rng.randrange(1, 128)}",
}
