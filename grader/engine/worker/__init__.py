"""The worker's side: import a submission, rescue it, and call it. It has the standard library alone."""
