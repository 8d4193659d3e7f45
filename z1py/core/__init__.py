"""Decisions and state with no I/O; clocks are passed in."""
