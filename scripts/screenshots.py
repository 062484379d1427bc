"""Regenerate screenshots/ from the running app, with the scenes of the snapshot tests."""

import asyncio
import os
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
os.environ.pop("NO_COLOR", None)
sys.path.insert(0, str(ROOT / "tests"))

import scenes  # noqa: E402

from whatloads.tour.lesson import builtin_lessons  # noqa: E402
from whatloads.tui.tour.app import Tour  # noqa: E402


def save(app, name, title):
    picture = app.export_screenshot(title=title, simplify=True)
    # The exporter names a web font, which a picture in a README cannot load.
    picture = re.sub(r"@font-face \{.*?\}\s*", "", picture, flags=re.DOTALL)
    picture = picture.replace("Fira Code, monospace", "Fira Code, DejaVu Sans Mono, Menlo, Consolas, monospace")
    picture = picture.replace("<svg ", '<svg xml:space="preserve" ', 1)
    (ROOT / "screenshots" / f"{name}.svg").write_text(picture, encoding="utf-8")
    print(f"screenshots/{name}.svg")


async def main():
    for name, (_, size, _) in scenes.SCENES.items():
        app = scenes.demo_app()
        async with app.run_test(size=size) as pilot:
            await scenes.play(pilot, name)
            save(app, name, "whatloads demo")
    app = Tour(builtin_lessons(), 3)
    async with app.run_test(size=scenes.NARROW) as pilot:
        await scenes.press(pilot, "c", "a", "up", "enter")
        save(app, "tour", "whatloads tour 3")


if __name__ == "__main__":
    asyncio.run(main())
