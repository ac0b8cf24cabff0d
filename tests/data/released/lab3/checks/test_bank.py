"""A class with state. Its shape names no fields, so how it keeps that state is the student's affair."""

from grader import Answers, Part, Shape, after

Account = Shape("Account", "bank", "")

PART = Part("bank", "An account")
init = PART.task("Account.__init__")
balance = PART.task("Account.balance")
deposit = PART.task("Account.deposit", uses=["Account.balance"])


@init.check(1, [(Account(10), Account(10))])
def test_opens(answers: Answers) -> None:
    """An account can be opened."""
    answers.must_match()


@balance.check(1, [(Account(10).balance(), 10), (Account(0).balance(), 0)])
def test_opening_balance(answers: Answers) -> None:
    """A new account holds what it was opened with."""
    answers.must_match()


@deposit.check(
    3,
    [
        (after(Account(10).deposit(5)).balance(), 15),
        (after(after(Account(0).deposit(2)).deposit(7)).balance(), 9),
    ],
)
def test_deposits(answers: Answers) -> None:
    """Deposits add up."""
    answers.must_match()
