"""An account."""


class Account:
    """Holds money."""

    def __init__(self, opening):
        """Open the account with this much in it."""
        self._money = opening

    def balance(self):
        """Return how much is in the account."""
        return self._money

    def deposit(self, amount):
        """Add an amount to the account."""
        self._money += amount
