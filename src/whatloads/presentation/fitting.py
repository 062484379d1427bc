"""Fits a line of text to a width in terminal cells."""

from rich.cells import cell_len, set_cell_size


def shorten(text: str, width: int, *, in_middle: bool = False) -> str:
    """Fit the text into `width` cells with an ellipsis. `in_middle` is for paths, whose end says the most."""
    if cell_len(text) <= width:
        return text
    if width <= 0:
        return ""
    if width == 1:
        return "…"
    room = width - 1
    if not in_middle:
        return set_cell_size(text, room).rstrip() + "…"
    tail_width = _tail_width(text, room)
    tail = set_cell_size(text[::-1], tail_width)[::-1]
    return f"{set_cell_size(text, room - tail_width)}…{tail}"


def _tail_width(path: str, room: int) -> int:
    """Return how much of the room goes to the end of the path. Its last name is kept whole if that fits."""
    last_slash = path.rstrip("/").rfind("/")
    last_name = path[max(last_slash, 0) :]
    if not last_name.startswith("/"):
        return room // 3
    if cell_len(last_name) <= room:
        return max(cell_len(last_name), room // 2)
    return room * 2 // 3
