"""The folder of results: what a run grades, writes there and remembers."""
