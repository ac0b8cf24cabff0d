"""How values, objects and files cross between a plain test and student code. The judge and the worker both use this."""
