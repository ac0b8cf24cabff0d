"""One Report, and the forms that are made from it. Every sentence that a student reads of a grading is worded here.

`outcome_words` words a check's outcome, `fault_words` a crash, `slips` its likely cause, and `notes` the rest.
"""
