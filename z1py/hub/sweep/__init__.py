"""Runs a sweep in a tab."""
