"""The hash engine beside bgolly's HashLife, on one step of 2^k, and two threads beside one."""

import json
from statistics import geometric_mean

from harness import VIVACE, Command, against_target, golly_pattern, race, require

# The pattern, k, and the population after 2^k generations.
ROWS = [
    ("metapixel-galaxy.mc.gz", 20, 6_835_194),
    ("metapixel-parity64.mc.gz", 20, 123_895_340),
    ("Turing-Machine-3-state.rle", 24, 36_550),
    ("metacatacryst.mc", 28, 533_640_664),
    ("gotts-dots.mc", 32, 6_745_158_487),
    ("jagged.mc", 22, 2_086_415),
    ("unlimited-novelty.mc", 17, 533_272),
    ("line-puffer-unstable.rle", 13, 16_114),
    ("demonoid-c512-hashlife-friendly.mc.gz", 19, 105_650),
    ("linear-propagator-p237228340.mc.gz", 23, 290_209),
    ("broken-lines.mc", 18, 112_079),
    ("catacryst.mc", 22, 13_211_135),
    ("hexadecimal.mc.gz", 14, 3_071_310),
    ("metapixel-p216-gun.mc.gz", 14, 121_774_094),
    ("nick-gotts-1.mc", 16, 288_233),
    ("puzzle.mc", 14, 34_703),
]


def main() -> None:
    speedups, thread_gains, memory_ratios = [], [], []
    print(f"{'pattern':38}{'bgolly':>17}{'one thread':>17}{'ratio':>8}{'two threads':>17}")
    for name, exponent, population in ROWS:
        file, steps = golly_pattern(name), 2**exponent
        ours: Command = [VIVACE, "info", file, "-n", steps, "--engine", "hash", "--json"]
        peer, one, two = race(
            [
                ["bgolly", "-a", "HashLife", "-M", 4096, "-m", steps, "-i", steps, file],
                [*ours, "--memory", "4G", "--threads", 1],
                [*ours, "--memory", "4G", "--threads", 2],
            ]
        )
        require(peer.stdout.split()[-1] == f"{population:,}", f"bgolly on {name}")
        for run in (one, two):
            require(json.loads(run.stdout)["population"] == population, name)
        speedups.append(peer.cpu_seconds / one.cpu_seconds)
        thread_gains.append(one.wall_seconds / two.wall_seconds)
        memory_ratios.append(peer.peak_mib / one.peak_mib)
        print(
            f"{name:38}{peer.cpu_seconds:7.2f} s {peer.peak_mib:3.0f} MiB"
            f"{one.cpu_seconds:7.3f} s {one.peak_mib:3.0f} MiB{speedups[-1]:7.1f}x"
            f"{two.wall_seconds:9.3f} s {thread_gains[-1]:4.2f}x",
            flush=True,
        )
    print("over bgolly, geometric mean:", against_target(geometric_mean(speedups), 7))
    print("over bgolly, worst row:", against_target(min(speedups), 3.5))
    print("bgolly's memory over ours, worst row:", against_target(min(memory_ratios), 1))
    far: Command = [VIVACE, "info", "gosper-gun", "-n", "10^400"]
    jump, series = race([far, [*far, "--doubling"]])
    require(series.stdout.splitlines()[-1].split(",")[1] in jump.stdout, "--doubling")
    print(f"--doubling to 10^400: {series.cpu_seconds:.2f} s; one jump: {jump.cpu_seconds:.2f} s")
    print("two threads over one:", against_target(geometric_mean(thread_gains), 1.4))


if __name__ == "__main__":
    main()
