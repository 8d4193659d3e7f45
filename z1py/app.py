"""Wires the proxy process."""
