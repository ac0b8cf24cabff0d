"""Functions. A case is a call and its answer. A check earns its points if all of its cases pass."""

from grader import Answers, Part, changes, prints, raises, with_input

PART = Part("words", "Words")
count = PART.task("words.count")
longest = PART.task("words.longest", forbid=["max", "sort", "sorted"])
shout = PART.task("words.shout")
greet = PART.task("words.greet")


@count.check(6, [(count("to be or not to be"), {"to": 2, "be": 2, "or": 1, "not": 1}), (count(""), {})])
def test_counts(answers: Answers) -> None:
    """Each word is counted."""
    answers.must_match()


@longest.check(3, [(longest(["a", "pear", "fig"]), "pear"), (longest(["fig", "pea"]), "fig")])
def test_longest(answers: Answers) -> None:
    """The longest word wins, and of two the first."""
    answers.must_match()


@longest.check(1, [(longest([]), raises(ValueError)), (longest(["a"]), "a")])
def test_no_words(answers: Answers) -> None:
    """One word is enough, and none is an error."""
    answers.must_match()


@shout.check(3, [(shout(["oh", "No"]), changes(["OH", "NO"])), (shout(["hey"]), changes(["HEY"]))])
def test_in_place(answers: Answers) -> None:
    """The list itself is changed."""
    answers.must_match()


@greet.check(2, [(with_input(greet(), "Ada"), prints("Hi, Ada!\n")), (with_input(greet(), "Bo"), prints("Hi, Bo!\n"))])
def test_greets(answers: Answers) -> None:
    """It greets the name that is typed."""
    answers.must_match()
