"""On Linux: the fork server, and the confinement that each worker enters."""
