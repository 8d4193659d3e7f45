"""Forwards the app's traffic and applies faults to it."""
