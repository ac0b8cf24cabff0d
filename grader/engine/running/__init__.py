"""The judge's side of a worker: start it, time it, stop it, and read its replies on no trust."""
