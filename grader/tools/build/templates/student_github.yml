# Feedback on every push: the score is in the run's summary. It is not your grade.
name: Check my work

on: [push, workflow_dispatch]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "$python"
      - run: pip install $packages
      - run: pytest
