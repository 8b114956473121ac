"""Makes a linked WebAssembly module as small as it can be once it is gzipped, and leaves what it does alone.

gzip finds a repeat only within the last 32 KB, and only if the bytes are the same. So after Binaryen's passes,
functions that are alike are put side by side, and their locals get the same numbers.

usage: shrink_wasm.py IN.wasm OUT.wasm
"""
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

FEATURES = [f"--enable-{name}" for name in
            ("simd", "bulk-memory", "sign-ext", "nontrapping-float-to-int", "mutable-globals")]
# Merging a large function into its only caller saves next to no time, and the result compresses less well.
PASSES = ["--low-memory-unused", "--traps-never-happen", "--zero-filled-memory",
          "--one-caller-inline-max-function-size=0", "-O1", "--flatten", "--rereloop", "-Oz", "-Oz"]

FIRST_LOCAL = 8
LINES_IN_PHRASE = 3
# A phrase that more functions have is nearly always within reach, wherever they stand.
MOST_SHARERS = 100
# How much of its pull a function keeps, for each that is placed after it.
FADING = 0.97


def pad_parameters(function: str) -> str:
    """Locals are numbered after the parameters. Unused ones make up the difference between functions."""
    head, _, body = function.partition("\n")
    if not body.startswith("  (local "):
        return function
    padding = "".join(f"  (local $unused{i} i32)\n" for i in range(head.count("(param "), FIRST_LOCAL))
    numbers: dict[str, int] = {}
    for name in re.findall(r"^  \(local (\S+)", body, re.MULTILINE):
        numbers[name] = FIRST_LOCAL + len(numbers)
    body = re.sub(r"(\(local\S* )(\$\w+)", lambda m: f"{m[1]}$l{numbers[m[2]]}" if m[2] in numbers else m[0], body)
    return f"{head}\n{padding}{body}"


def phrases_of(function: str) -> set[tuple[str, ...]]:
    lines = [line.strip() for line in function.splitlines()[1:] if line.strip() != ")" and "(local " not in line]
    return set(zip(*(lines[i:] for i in range(LINES_IN_PHRASE))))


def order_by_likeness(functions: list[str]) -> list[str]:
    """Takes next, each time, the function that has most in common with the last few."""
    sharers: dict[tuple[str, ...], list[int]] = defaultdict(list)
    phrases = [sorted(phrases_of(function)) for function in functions]
    for index, own in enumerate(phrases):
        for phrase in own:
            sharers[phrase].append(index)
    # Without this, the long functions would always come first.
    handicaps = [(len(own) + 10) ** 0.7 for own in phrases]

    order = []
    pulls = dict.fromkeys(range(len(functions)), 0.0)
    while pulls:
        best = max(pulls, key=pulls.__getitem__)
        order.append(functions[best])
        del pulls[best]
        shared: dict[int, float] = defaultdict(float)
        for others in (sharers[phrase] for phrase in phrases[best]):
            if len(others) <= MOST_SHARERS:
                for other in others:
                    shared[other] += 1 / len(others)
        pulls = {index: FADING * pull + shared.get(index, 0) / handicaps[index] for index, pull in pulls.items()}
    return order


def rearrange(module: str) -> str:
    """Takes and gives the text format as wasm-dis writes it, where the functions come last."""
    head, *functions = re.split(r"^(?= \(func )", module[:module.rindex(")")], flags=re.MULTILINE)
    return head + "".join(order_by_likeness([pad_parameters(function) for function in functions])) + ")\n"


def main() -> None:
    source, target = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        optimised, text = Path(folder, "optimised.wasm"), Path(folder, "module.wat")
        subprocess.run(["wasm-opt", *FEATURES, source, *PASSES, "-o", optimised], check=True)
        subprocess.run(["wasm-dis", optimised, "-o", text], check=True)
        text.write_text(rearrange(text.read_text()))
        subprocess.run(["wasm-as", *FEATURES, text, "-o", target], check=True)


if __name__ == "__main__":
    main()
