"""What Z1 offers and says: operations, wire messages and error codes."""
