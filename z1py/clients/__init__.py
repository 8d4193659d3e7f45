"""Programs that talk to the hub."""
