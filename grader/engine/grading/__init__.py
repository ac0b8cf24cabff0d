"""Judge a submission: first runs, blame, hints, refunds and scores."""
