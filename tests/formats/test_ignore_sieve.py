import random

from whatloads.formats.globs.gitignore import IgnoreFile, parse_line

PIECES = ["a", "b", ".c", "*", "*", "?", "[ab]", "[!a]", "\\*", "\\?", "/", "**/", "+"]


def test_the_sieve_keeps_no_name_from_a_line_that_fits_it():
    rng = random.Random(0)
    for _ in range(400):
        written = [rng.choice(["", "", "!"]) + "".join(rng.choices(PIECES, k=rng.randint(1, 4))) for _ in range(3)]
        lines, file = list(filter(None, map(parse_line, written))), IgnoreFile("\n".join(written).encode())
        for folder, are_folders in (("", False), ("a/", True), ("b/a/", False)):
            names = ["".join(rng.choices(["a", "b", ".c", "*", "?", "+", "\n"], k=rng.randint(1, 3))) for _ in range(6)]
            expected = {
                name: not line.negated
                for line in lines
                for name in names
                if line.matches(folder, name, are_folders, ignore_case=False)
            }
            assert file.decide(folder, names, are_folders=are_folders) == expected, written
