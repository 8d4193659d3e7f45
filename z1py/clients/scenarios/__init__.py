"""Scenario files: reading, running, reporting and writing them."""
