"""`grader play`: an animation that a submission's own code computes. Standard library only.

`scenes` sets the balls out, `driver` moves them inside the worker, `film` collects its frames,
`remarks` says what went wrong in them, and `page` writes them into one web page.
"""
