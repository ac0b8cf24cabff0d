"""The official run's key: the solution, generated cases and known mistakes, and the judges that use it."""
