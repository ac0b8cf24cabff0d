"""The assignment as pytest functions, one file a part. docs/authoring.md says how to write one."""

from ..engine.model.assignment import Assignment

ASSIGNMENT = Assignment(
    "Elastic collisions",
    package="collisions",
    parts=["twod", "ball", "formulas", "frames", "events", "snooker"],
    graded=["twod", "ball"],
    scenes="scenes",
)
