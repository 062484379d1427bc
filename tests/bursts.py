"""Sends input as a terminal does over a slow connection: several events at once, with no pause between them."""

from textual import events
from textual.keys import key_to_character


def send_keys(app, *keys):
    for key in keys:
        app.post_message(events.Key(key, " " if key == "space" else key_to_character(key)))


def send_mouse(app, kind, x, y):
    app.post_message(kind(None, x, y, 0, 0, 1, False, False, False, screen_x=x, screen_y=y))


def send_clicks(app, x, y, times=1):
    for _ in range(times):
        send_mouse(app, events.MouseDown, x, y)
        send_mouse(app, events.MouseUp, x, y)
