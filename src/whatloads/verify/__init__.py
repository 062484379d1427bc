"""Launching the installed agent against a recorder, and holding what it sends against the prediction."""
