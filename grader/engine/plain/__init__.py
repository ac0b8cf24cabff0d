"""Plain tests: pytest, unittest and doctest tests that run in the judge, on stand-ins for the modules of a student."""
