"""Generators for the account. Each returns a list of calls, and draws only from `random`."""

from random import Random

from grader import Call, after

from ...checks.test_bank import Account


def deposits(random: Random) -> list[Call]:
    """The balance after a few deposits."""
    account = Account(random.randint(0, 500))
    for _ in range(random.randint(1, 3)):
        account = after(account.deposit(random.randint(1, 99)))
    return [account.balance()]


GENERATORS = {
    "Account.__init__": lambda random: [Account(random.randint(0, 500))],
    "Account.balance": lambda random: [Account(random.randint(0, 500)).balance()],
    "Account.deposit": deposits,
}
