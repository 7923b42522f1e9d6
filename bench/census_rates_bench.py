"""The census on one thread: against the release, with --longest, in HighLife, and in explosions."""

import json

from harness import VIVACE, Command, against_target, race, released_programs, require

FIRST_RELEASE = "bd88af1"
SOUPS = 50_000
HIGHLIFE_SOUPS = 12_000
EXPLOSIVE_SOUPS = 200
CHECKED_SOUPS = 1000
RELEASED_KEYS = ("objects", "first_soups", "unsettled", "unsettled_soups")


def main() -> None:
    release = released_programs(FIRST_RELEASE) / "vivace"
    job: Command = ["census", "--seed", "bench", "--threads", 1, "--json", "--soups"]
    highlife: Command = ["--rule", "B36/S23"]
    runs = race(
        [
            [release, *job, SOUPS],
            [VIVACE, *job, SOUPS],
            [VIVACE, *job, SOUPS, "--longest", 10],
            [VIVACE, *job, HIGHLIFE_SOUPS, *highlife],
        ]
    )
    checks = race([[program, *job, CHECKED_SOUPS, *highlife] for program in (release, VIVACE)], 1)
    released, plain, hunt, _, old, new = (json.loads(run.stdout) for run in [*runs, *checks])
    for key in RELEASED_KEYS:
        require(released[key] == plain[key] == hunt[key], f"{key} in Life is the release's")
        require(old[key] == new[key], f"{key} in HighLife is the release's")
    best = hunt["longest"][0]
    soup = f"'{VIVACE}' soup 16x16 --seed bench{best['soup']} --edges none"
    identity = json.loads(race([["sh", "-c", f"{soup} | '{VIVACE}' identify --json"]], 1)[0].stdout)
    require(identity["settles_at"] == best["settles_at"], "identify confirms the longest-lived")

    sizes = (SOUPS, SOUPS, SOUPS, HIGHLIFE_SOUPS)
    before, life, longest, other = (n / run.cpu_seconds for n, run in zip(sizes, runs, strict=True))
    print(f"Life       {life:6,.0f} soups/s; over release 0.1 {against_target(life / before, 1.5)}")
    print(f"--longest  {longest:6,.0f} soups/s; of Life's {against_target(longest / life, 0.8)}")
    print(f"HighLife   {other:6,.0f} soups/s; of Life's {against_target(other / life, 0.25)}")

    explosive: Command = [EXPLOSIVE_SOUPS, "--rule", "B3-q/S234y", "--samples", 100]
    latest = released_programs() / "vivace"
    was, now = race([[program, *job, *explosive] for program in (latest, VIVACE)], 2)
    for key in ("objects", "growth", "samples"):
        require(json.loads(was.stdout)[key] == json.loads(now.stdout)[key], f"{key} in B3-q/S234y")
    rate, gain = EXPLOSIVE_SOUPS / now.cpu_seconds, was.cpu_seconds / now.cpu_seconds
    print(f"B3-q/S234y {rate:6,.0f} soups/s; over the release {against_target(gain, 5)}")


if __name__ == "__main__":
    main()
