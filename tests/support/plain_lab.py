"""Write an assignment of one module, lab.py, and one file of plain tests."""

from commands import write


def assignment(folder, solution, tests, options="", imports=()):
    files = {
        "checks/__init__.py": f'import grader\nASSIGNMENT = grader.Assignment("Lab", parts=["lab"], imports={imports})',
        "checks/test_lab.py": f'import grader\nPART = grader.Part("lab", "Lab")\nPART.tests("lab_test.py"{options})',
        "checks/lab_test.py": tests,
        "solution/lab.py": solution,
    }
    return write(folder / "lab", files)
