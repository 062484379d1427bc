from functools import partial

import pytest
import scenes


@pytest.mark.parametrize("name", scenes.SCENES)
def test_scene(snap_compare, name):
    size = scenes.SCENES[name][1]
    assert snap_compare(scenes.demo_app(), terminal_size=size, run_before=partial(scenes.play, name=name))


def test_an_empty_project(snap_compare):
    assert snap_compare(
        scenes.demo_app({"shop/README.md": ""}), terminal_size=scenes.WIDE, run_before=scenes.summarised
    )
