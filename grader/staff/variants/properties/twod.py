"""One private complex number in a slot, behind read-only properties."""


class TwoD:
    __slots__ = ("_z",)

    def __init__(self, across=0.0, up=0.0):
        self._z = complex(across, up)

    x = property(lambda self: self._z.real)
    y = property(lambda self: self._z.imag)

    @classmethod
    def of(cls, z):
        return cls(z.real, z.imag)

    def to_string(self):
        return f"({self.x:0.2f}, {self.y:0.2f})"

    def diff(self, that):
        return self.of(self._z - that._z)

    def mult(self, k):
        return self.of(self._z * k)

    def dot_product(self, that):
        return (self._z * that._z.conjugate()).real

    def magnitude_squared(self):
        return abs(self._z) ** 2
