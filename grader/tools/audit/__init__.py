"""`grader audit`: test the checks themselves. docs/audit.md says what each row of its table proves.

`agreement` and `cases` read the kit. `trials` grades right and wrong submissions, `mutants` makes more wrong ones,
and `run` gathers the findings.
"""
