"""Settings for all of the kit's own tests."""

from contextlib import suppress

with suppress(ImportError):  # `pytest --submission=PATH` reads this file too, and needs no Hypothesis
    from hypothesis import HealthCheck, settings

    # Neither chance nor a busy machine may decide a test.
    settings.register_profile(
        "kit", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
    )
    settings.load_profile("kit")


def pytest_configure(config):
    """Under `-n`, keep a file's tests in one process, so that what they share is graded once."""
    if getattr(config.option, "dist", "") == "load":
        config.option.dist = "loadfile"
