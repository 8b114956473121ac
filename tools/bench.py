"""Runs the benchmark programs that ./dev bench has built, and sets Sunder beside its fastest peer.

A program bench_<group> names each of its Google Benchmarks "<row>/ours" or "<row>/<peer>". A row's figure is the
median of interleaved repetitions: seconds of wall time an iteration, or the counter "value" where there is one.
"""
import argparse
import json
import re
import statistics
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

from bench_figure import SECONDS, Figure, readable
from bench_page import publish

ROOT = Path(__file__).resolve().parent.parent

Samples = dict[str, dict[str, list[float]]]  # By row, then by contestant.


def groups_of(ids: list[str], publishing: bool) -> list[str]:
    known = sorted(path.parent.name for path in ROOT.glob("bench/*/CMakeLists.txt"))
    wanted = {row.split(".")[0] for row in ids}
    if unknown := wanted - set(known):
        sys.exit(f"bench: there is no group '{min(unknown)}'; the groups are {', '.join(known)}")
    return [group for group in known if (group in wanted if ids else publishing or group != "growth")]


def measure(group: str, ids: list[str], repetitions: int) -> Samples:
    rows = [re.escape(row) for row in ids if row.startswith(group + ".")]
    pattern = f"^({'|'.join(rows)})/" if rows and group not in ids else "."
    command = [
        str(ROOT / "build/bin" / f"bench_{group}"),
        f"--benchmark_filter={pattern}",
        f"--benchmark_repetitions={repetitions}",
        "--benchmark_min_time=0.2",
        "--benchmark_enable_random_interleaving=true",
        "--benchmark_format=json",
    ]
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"bench: bench_{group} failed with status {done.returncode}")
    samples: Samples = defaultdict(lambda: defaultdict(list))
    for run in json.loads(done.stdout or "{}").get("benchmarks", []):
        if run.get("error_occurred"):
            sys.exit(f"bench: {run['name']}: {run['error_message']}")
        if run["run_type"] == "iteration":
            row, contestant = run["name"].split("/")[:2]
            samples[row][contestant].append(run.get("value", run["real_time"] * SECONDS[run["time_unit"]]))
    return samples


def summarize(row: str, samples: dict[str, list[float]]) -> Figure:
    medians = {name: statistics.median(values) for name, values in samples.items()}
    ours = medians.pop("ours")
    return Figure(row, ours, dict(sorted(medians.items(), key=lambda peer: peer[1])))


def report(figure: Figure) -> None:
    peers = ", ".join(f"{name} {readable(value)}" for name, value in figure.peers.items())
    ratio = f"{figure.ratio:8.2f}x" if peers else ""
    print(f"{figure.row:30} {readable(figure.ours):>10} {ratio}  {peers}".rstrip(), flush=True)


def as_json(figure: Figure) -> dict[str, float]:
    return {"ours": figure.ours, "baseline": figure.baseline} if figure.peers else {"ours": figure.ours}


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description="Time Sunder beside its peers.")
    parser.add_argument("ids", nargs="*", metavar="ID",
                        help="a row (cut.line) or a group (cut); by default all, and growth only with --publish")
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write each row's two figures here")
    parser.add_argument("--publish", action="store_true", help="put the figures in docs/performance.md and its chart")
    parser.add_argument("--repetitions", type=int, metavar="N", help="by default 21, and 3 for growth")
    parser.add_argument("--list-groups", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_intermixed_args()
    groups = groups_of(arguments.ids, arguments.publish)
    if arguments.list_groups:
        print(" ".join(groups))
        return

    print(f"{'row':30} {'ours':>10} {'ratio':>9}  peers")
    figures = {}
    for group in groups:
        repetitions = arguments.repetitions or (3 if group == "growth" else 21)
        for row, samples in sorted(measure(group, arguments.ids, repetitions).items()):
            figures[row] = summarize(row, samples)
            report(figures[row])
    if missing := [row for row in arguments.ids if row not in figures and row not in groups]:
        sys.exit(f"bench: there is no row '{missing[0]}'")
    if arguments.json:
        rows = {row: as_json(figure) for row, figure in figures.items()}
        arguments.json.write_text(json.dumps(rows, indent=2) + "\n")
    if arguments.publish:
        whole_groups = [group for group in groups if not arguments.ids or group in arguments.ids]
        if unmatched := publish(figures, whole_groups, ROOT / "docs"):
            sys.exit(f"bench: published, but only the page or only the benchmarks have {', '.join(unmatched)}")


if __name__ == "__main__":
    main()
