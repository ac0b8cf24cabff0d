"""The assignment's secrets, which students never get: generators, known mistakes and right variants."""
