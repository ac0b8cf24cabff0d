"""One file for each platform. To add one, write a kind of Platform in a file here, and list it below."""

from .blackboard import Blackboard
from .brightspace import Brightspace
from .canvas import Canvas
from .gradescope import Gradescope
from .moodle import Moodle
from .plain import Platform

# The first wins a tie. command.py has these names too, so that it can offer them without importing all this.
PLATFORMS = {each.name: each() for each in (Gradescope, Moodle, Blackboard, Brightspace, Canvas, Platform)}
