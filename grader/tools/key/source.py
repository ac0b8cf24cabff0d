"""Rewrite the solution's text: give a task another body, or turn tasks into stubs."""

import ast
import re
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache
from textwrap import dedent, indent

from ...rubric import Part, Task
from .solution import solution_source

Function = ast.FunctionDef | ast.AsyncFunctionDef
Import = ast.Import | ast.ImportFrom


@cache
def parsed(source: str) -> ast.Module:
    """Return a text's tree. The same text gives the very same nodes, so they can name its pieces."""
    return ast.parse(source)


def definition(tree: ast.Module, task: Task) -> ast.stmt:
    """Return the statement that defines a task's function, class or constant."""
    classes = {node.name: node for node in tree.body if isinstance(node, ast.ClassDef)}
    for node in classes.get(task.target.cls, tree).body:
        is_right_kind = isinstance(node, Function) or task.target.kind in ("value", "class")
        if is_right_kind and task.name in names_made_by(node):
            return node
    file = task.part.assignment.solution / f"{task.part.name}.py"
    raise LookupError(f"{task.id} is a task, but {file} does not define it")


def with_bodies(source: str, bodies: dict[Task, str]) -> str:
    """Return a module with other bodies for some tasks. A program's body is its whole file."""
    for task, body in bodies.items():
        if task.target.kind == "program":
            return dedent(body).strip("\n") + "\n"
    return replaced(source, {definition(parsed(source), task): bodies[task] for task in bodies})


def replaced(source: str, texts: Mapping[ast.stmt, str]) -> str:
    """Return a module with other texts for some of its statements, less their comments.

    A function keeps its signature and its docstring, unless its text is empty.
    """
    lines = [f"{line}\n" for line in source.removesuffix("\n").split("\n")]
    gone = {node for node in texts if not texts[node]}
    classes = [node for node in statements_of(parsed(source).body) if isinstance(node, ast.ClassDef)]
    emptied = [node.body[0] for node in classes if gone.issuperset(node.body)]
    inner = {each for node in texts for each in ast.walk(node) if each is not node}
    for node in sorted(set(texts) - inner, key=lambda node: (-node.lineno, -node.col_offset)):
        text = dedent(texts[node]).strip("\n")
        if text and isinstance(node, Function):
            first, (start, end) = node.body[0], body_span(node, lines)
        else:
            first, text = node, "pass" if node in emptied else text
            start, end = start_of(node, lines, skips=r"\s*#"), node.end_lineno or node.lineno
        head, margin = "", lines[first.lineno - 1].encode()[: first.col_offset].decode()
        if margin.strip():  # as in `def double(x): return 2 * x`
            start, head = first.lineno - 1, f"{margin.rstrip()}\n"
            margin = margin_of(lines[node.lineno - 1]) + ("    " if head.endswith(":\n") else "")
        lines[start:end] = [head + (indent(text, margin) + "\n" if text else "")]
    return "".join(lines)


def start_of(node: ast.stmt, lines: list[str], skips: str) -> int:
    """Return the index of a statement's first line, with those above it that match a pattern."""
    start = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])]) - 1
    while start and re.match(skips, lines[start - 1]):
        start -= 1
    return start


def body_span(function: Function, lines: list[str]) -> tuple[int, int]:
    """Return where a body starts, after any docstring, and where it ends, after any comments."""
    first, end = function.body[0], function.end_lineno or function.lineno
    for index in range(end, len(lines)):
        if lines[index].strip():
            if len(margin_of(lines[index])) <= function.col_offset:
                break
            end = index + 1
    if ast.get_docstring(function) is None:
        return start_of(first, lines, skips=r"\s*(#|$)"), end
    return first.end_lineno or first.lineno, end


def margin_of(line: str) -> str:
    """Return the spaces or tabs that a line starts with."""
    return line.removesuffix(line.lstrip())


@cache
def lendable(part: Part, allowed: frozenset[Task]) -> str:
    """Return a module of the solution with only these tasks, and the constants that they may need."""
    others = [task for task in part.tasks if task not in allowed or task.target.kind == "program"]
    labels = {task: task.id for task in others if task.target.kind != "value"}
    source = solution_source(part.assignment, part.name)
    # A line that names a task may fill a table that another needs. With no stub, it can run.
    return with_stubs(part, source, labels) if labels else source


def with_stubs(part: Part, source: str, labels: dict[Task, str], asked: Collection[str] = ()) -> str:
    """Return a module with stubs for some tasks, less what only they used, and what tries them out.

    A free-form file keeps only the tasks, the `asked` names, what is given, and what those use.
    """
    programs = [task for task in labels if task.target.kind == "program"]
    ending = "".join(f"# Task {labels[task]}: write the program here.\n" for task in programs)
    if programs and programs == part.tasks:
        return ending
    tree, named = parsed(source), {task: labels[task] for task in labels if task not in programs}
    constants = {task.name: task for task in named if task.target.kind == "value"}
    wanted = {name for task in part.tasks for name in (task.target.cls, task.name)}
    tried = {"__name__", *wanted}
    trials = [node for node in filter(is_action, tree.body) if programs or names_used_by([node]) & tried]
    trials += [node for node in tree.body if names_made_by(node) & constants.keys()]
    spare = {name for node in statements_of(tree.body) for name in names_made_by(node)}
    if not is_free_form(part):
        functions = {node.name for node in tree.body if isinstance(node, Function)}
        spare = {name for name in spare if name[0] == "_"} | (functions & names_used_by(trials))
    spare -= {*asked, *wanted}
    source = pruned(replaced(source, dict.fromkeys(trials, "") | stubs_in(tree, named)), spare)
    unused = [constants[name] for name in constants.keys() - names_used_by([parsed(source)])]
    comments = {task: f"# Task {labels[task]}: define {task.name} here." for task in unused}
    source = with_bodies(source, comments)
    return f"{source}\n\n{ending}" if ending else source


def with_blanks(source: str, tested: set[str]) -> str:
    """Return a free-form module less its actions, its methods' bodies, and all that is tested."""
    top = parsed(source).body
    blanks = dict.fromkeys(filter(is_action, top), "")
    for function in own_functions(top):
        if function.name in tested or function not in top:
            blanks[function] = "raise NotImplementedError"
    for node in statements_of(top):
        names = sorted(names_made_by(node) & tested)
        if names and isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
            blanks[node] = "\n".join(f"{name} = ...  # for you to define" for name in names)
    source = replaced(source, blanks)
    for node in top:  # a decorator of the solution's own goes too
        if isinstance(node, Function | ast.ClassDef) and not is_given(node):
            source = re.sub(rf"^[ \t]*@{node.name}\b.*\n", "", source, flags=re.MULTILINE)
    return source


def stubs_in(tree: ast.Module, labels: dict[Task, str]) -> dict[ast.stmt, str]:
    """Return what takes the place of the function's body, or the constant, that each task is."""
    stubs: dict[ast.stmt, str] = {}
    for task, label in labels.items():
        node, stub = definition(tree, task), f'raise NotImplementedError("Task {label}")'
        if isinstance(node, ast.ClassDef):  # a method that is a task of its own says so
            stubs = dict.fromkeys(own_functions(node.body), stub) | stubs
        elif isinstance(node, Function):
            stubs[node] = stub
        else:  # one line may make several constants
            stubs[node] = f"{stubs.get(node, '')}{task.name} = ...  # Task {label}\n"
    return stubs


def pruned(source: str, spare: set[str]) -> str:
    """Return a module less the standard imports, and the spare names, that the rest does not need."""
    tree = parsed(source)
    going = {node for node in statements_of(tree.body) if can_go(node, spare, node not in tree.body)}
    while True:
        used = names_used_by([tree], less=going)
        needed = {node for node in going if names_made_by(node) & used}
        if not needed:
            break
        going -= needed
    source = replaced(source, dict.fromkeys(going, ""))
    source = re.sub(r"\n{3,}(?=[ \t])", "\n\n", source)  # inside a class, one blank line is enough
    return re.sub(r"\n{4,}", "\n\n\n", source).strip("\n") + "\n"


def can_go(node: ast.stmt, spare: set[str], is_member: bool) -> bool:
    """Return whether a statement of a module, or of a class, may be left out if nothing uses it."""
    names = names_made_by(node)
    if isinstance(node, Import):
        module = ast.unparse(node).split()[1].removesuffix(",").partition(".")[0]
        is_wanted = names & {"math", "annotations", "*"}  # by students too
        return module in sys.stdlib_module_names and not is_wanted
    if is_member and (isinstance(node, ast.AnnAssign) or any(name.endswith("__") for name in names)):
        return False  # a field, or a method that Python calls
    return bool(names) and names <= spare and not is_given(node)


def is_free_form(part: Part) -> bool:
    """Return whether students choose a file's helpers: it is a program, or plain tests grade it."""
    has_tests = any(check.test for task in part.tasks for check in task.checks)
    return has_tests or not part.tasks or any(task.target.kind == "program" for task in part.tasks)


def statements_of(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """Yield some statements, and those of each class among them that is not given."""
    for node in body:
        yield node
        if isinstance(node, ast.ClassDef) and not is_given(node):
            yield from statements_of(node.body)


def own_functions(body: list[ast.stmt]) -> list[Function]:
    """Return the functions and methods among some statements that students are not given."""
    return [node for node in statements_of(body) if isinstance(node, Function) and not is_given(node)]


def functions_in(tree: ast.Module, module: str, given_too: bool = False) -> dict[str, Function]:
    """Return a module's functions and methods, by the ids that they have as tasks."""
    functions = {}
    for top in tree.body:
        owner, members = (top.name, top.body) if isinstance(top, ast.ClassDef) else (module, [top])
        for node in members:
            if isinstance(node, Function) and (given_too or node in own_functions([top])):
                functions[f"{owner}.{node.name}"] = node
    return functions


def left_as_it_is(tree: ast.Module, starter: str, module: str) -> set[str]:
    """Return the ids of the solution's functions that an author's starter already has whole."""

    def bodies(tree: ast.Module) -> set[tuple[str, ...]]:
        functions = functions_in(tree, module)
        return {(id, *map(ast.dump, work_of(functions[id]))) for id in functions}

    try:
        return {id for id, *_ in bodies(tree) & bodies(parsed(starter))}
    except SyntaxError:  # it has blanks to fill in
        return set()


def work_of(function: Function) -> list[ast.stmt]:
    """Return the statements of a function that do something."""
    return [node for node in function.body if not is_filler(node)]


def names_made_by(node: ast.AST) -> set[str]:
    """Return the names that a statement defines."""
    if isinstance(node, Import):
        return {alias.asname or alias.name.partition(".")[0] for alias in node.names}
    if isinstance(node, Function | ast.ClassDef):
        return {node.name}
    names = [each for each in ast.walk(node) if isinstance(each, ast.Name)]
    return {name.id for name in names if isinstance(name.ctx, ast.Store)}


def names_used_by(nodes: Iterable[ast.AST], less: Iterable[ast.AST] = ()) -> set[str]:
    """Return the names and the attributes that some code uses, outside some pieces of it."""
    inner = {each for node in nodes for each in ast.walk(node)}
    inner -= {each for node in less for each in ast.walk(node)}
    names = {each.id for each in inner if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Load)}
    return names | {each.attr for each in inner if isinstance(each, ast.Attribute)}


def is_action(node: ast.stmt) -> bool:
    """Return whether a statement is a part of what a file does when it is run, and no definition."""
    definitions = Function | ast.ClassDef | ast.Assign | ast.AnnAssign | Import
    return not (isinstance(node, definitions) or is_filler(node))


def is_filler(node: ast.AST) -> bool:
    """Return whether a statement does nothing: it is a docstring, `...` or `pass`."""
    is_constant = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_constant or isinstance(node, ast.Pass)


def is_given(node: ast.stmt) -> bool:
    """Return whether students are meant to have a function or class as the solution has it."""
    return isinstance(node, Function | ast.ClassDef) and "Given:" in (ast.get_docstring(node) or "")
