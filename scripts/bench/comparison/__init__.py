"""Measures Z1 beside its peers. `scripts/bench/compare` installs them and runs this."""
