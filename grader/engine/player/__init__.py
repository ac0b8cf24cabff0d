"""`grader play`: an animation that a submission's own code computes. The assignment supplies the scenes.

`scenes` says what a scene is. `film` collects its frames from the worker, where `camera` runs the assignment's driver.
`remarks` says what is wrong with the code, and `page` writes it all into one web page.
"""
