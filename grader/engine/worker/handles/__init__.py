"""How values, objects and files cross between a plain test and student code. The judge and the worker both use this."""

import builtins
from typing import Any

# A module that takes this as its `__builtins__` is not touched by a test that patches `sorted`, say, to ban it.
UNPATCHED: Any = dict(vars(builtins))
