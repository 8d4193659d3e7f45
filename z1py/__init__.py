"""Z1: a local proxy that lets a coding agent test a running web app."""
