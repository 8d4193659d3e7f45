"""Drives a lane's page and notes what it shows. Nothing here judges it."""
