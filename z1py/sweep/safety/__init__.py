"""What may leave a lane. Nothing does unless something says that it is a read, so that a wrong
guess costs coverage and never data."""
