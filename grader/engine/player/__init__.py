"""`grader play`: an animation that a submission's own code computes. The assignment supplies the scenes.

`film` collects a scene's frames from the worker, and `page` writes them into one web page.
"""
