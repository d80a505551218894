"""Every law and trap of the reference is a pytest item."""

import pytest

from lemmata.reference.kit.laws import Effort
from lemmata.reference.kit.topics import laws_of, topic_names


@pytest.mark.parametrize(
    "law", [pytest.param(law, id=f"{t}/{law.id}") for t in topic_names() for law in laws_of(t)]
)
def test_law(law):
    assert law.gather(Effort())
