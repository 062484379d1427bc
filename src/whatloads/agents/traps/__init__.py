"""Flaws that are common to the agents which read one another's folders. Only an audit needs them."""
