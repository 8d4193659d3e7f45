"""A sweep as a page for people."""
