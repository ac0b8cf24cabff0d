"""As a first-year student would write it: one step a line."""


class TwoD:
    def __init__(self, x=0, y=0):
        self.x = x
        self.y = y

    def to_string(self):
        return "(" + format(self.x, ".2f") + ", " + format(self.y, ".2f") + ")"

    def diff(self, other):
        result = TwoD()
        result.x = other.x - self.x
        result.y = self.y - other.y
        return result

    def mult(self, scalar):
        result = TwoD()
        result.x = scalar * self.x
        result.y = scalar * self.y
        return result

    def dot_product(self, other):
        return self.x * other.x + self.y * other.y

    def magnitude_squared(self):
        return self.x * self.x + self.y * self.y
