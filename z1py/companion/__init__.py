"""What `z1 workbench` and `z1 chat` share: a guarded web application on a port of its own."""
