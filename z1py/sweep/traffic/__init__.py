"""Answers the requests of a visit: from the server, from the recording, or as a state forces."""
