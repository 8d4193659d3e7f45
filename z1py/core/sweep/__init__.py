"""The sweep's decisions: which requests it forces or keeps back, and its verdicts."""
