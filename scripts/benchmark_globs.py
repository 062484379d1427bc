"""Time the file index against the plain matcher, on a generated list. Trust the ratios more than the times."""

import argparse
import random
import time
from contextlib import suppress

from whatloads.formats.globs import dialects
from whatloads.formats.globs.engine import GlobError
from whatloads.globs.index import FileIndex

ROOT = "/home/me/shop"
WORDS = [
    *["api", "auth", "cart", "core", "data", "event", "item", "mail", "order", "page"],
    *["price", "query", "report", "store", "task", "test", "user", "util", "view", "web"],
]
ENDINGS = [".ts", ".ts", ".tsx", ".cs", ".cs", ".py", ".md", ".json", ".test.ts", "Controller.cs"]
TYPED = ["src/**/*.{ts,tsx}", "**/*Controller.cs", "**/[A-Z]*e*.test.ts", "**/*test*/**/*.py", "packages/*/api*/**"]
SAMPLE = 1000
"""The plain matcher is timed on so many files, and scaled up."""


def generate_files(rng, count):
    """Nearly every name is distinct, and a folder holds about eight files."""
    folders = ["src", "packages", "tests", "docs"]
    while len(folders) < count // 8:
        if (parent := rng.choice(folders)).count("/") < 7:
            folders.append(
                f"{parent}/{rng.choice(WORDS)}{rng.choice(['', *WORDS])}{rng.choice(['', rng.randrange(99)])}"
            )
    files = set()
    while len(files) < count:
        name = "".join(word.title() for word in rng.choices(WORDS, k=rng.randint(3, 4)))
        files.add(f"{rng.choice(folders)}/{name}{rng.choice(ENDINGS)}")
    return sorted(files)


def generate_rules(rng, files, count):
    def rule():
        *folders, name = rng.choice(files).split("/")
        top, ending = "/".join(folders[:3]), rng.choice(ENDINGS)
        shapes = [f"{top}/**", f"{top}/**/*{ending}", f"**/{folders[-1]}/*{ending}", f"**/*{ending}", f"**/{name[:9]}*"]
        return (rng.choice([*shapes, f"{top}/**/*.{{ts,tsx}}"]),)

    return [rule() for _ in range(count)]


def seconds(work, *arguments):
    start = time.process_time()
    with suppress(GlobError):
        work(*arguments)
    return time.process_time() - start


def count_plainly(dialect, patterns, files):
    return sum(dialect.fits(patterns, ROOT, f"{ROOT}/{path}") for path in files)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=100_000)
    parser.add_argument("--rules", type=int, default=500)
    options = parser.parse_args()
    rng = random.Random(0)
    files = generate_files(rng, options.files)
    sample = rng.sample(files, min(SAMPLE, len(files)))
    keys = [(typed[:length],) for typed in TYPED for length in range(1, len(typed) + 1)]
    jobs = {"typing": keys, "rules": generate_rules(rng, files, options.rules)}
    FileIndex(ROOT, sample).select(dialects.CURSOR, ("**/?",), ROOT)  # imports are not what is measured
    print(f"{len(files):,} files, indexed in {seconds(FileIndex, ROOT, files) * 1000:.0f} ms")
    print(f"{'dialect':12} {'job':11} {'plain/index':>11} {'index, all':>11} {'slowest':>9}")
    for dialect in dialects.ALL:
        for job, rules in jobs.items():
            index = FileIndex(ROOT, files)
            times = {}
            for number, patterns in enumerate(rules):
                times[number] = seconds(index.select, dialect, patterns, ROOT)
            tried = rules[::10]
            plain = sum(seconds(count_plainly, dialect, patterns, sample) for patterns in tried)
            plain *= len(rules) / len(tried) * len(files) / len(sample)
            total, slowest = sum(times.values()), max(times, key=times.get)
            print(
                f"{dialect.id:12} {f'{job} {len(rules)}':11} {plain / total:10.0f}× {total * 1000:8.0f} ms"
                f" {times[slowest] * 1000:6.0f} ms  {rules[slowest][0]}"
            )


if __name__ == "__main__":
    main()
