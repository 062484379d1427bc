"""Widgets that know nothing of agents. They draw only the visible lines, so their size costs nothing."""
