import pytest
from zoo import Dog


@pytest.fixture(scope="module", params=["Rex", "Fido"])
def dog(request):
    yield Dog(request.param)
