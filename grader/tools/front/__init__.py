"""The staff's ways in: the grader command, and the plugin that makes plain pytest the official run."""
