"""Sweeping only what a change reaches, and carrying the other results over."""
