"""The control socket: connects clients to rules, captures and tabs."""
