import numpy as np
import pytest
from numpy.testing import assert_array_equal

import concord

A = np.arange(24).reshape(2, 3, 4)


@pytest.mark.parametrize("device", ["cpu", "opencl"])
@pytest.mark.parametrize(
    "a",
    [
        A,
        A.T,
        A[:, ::-1],
        A.astype("f4"),
        A.astype(">f8"),
        A.astype("u1"),
        A > 5,
        A.tolist(),
        np.broadcast_to(2.0, (3, 3)),
    ],
)
def test_any_layout_and_type_gives_numpys_answer(a, device):
    result = concord.array("cumsum(a, axes=1)", a=a, device=device)
    assert_array_equal(result, np.cumsum(a, axis=1))
    assert result.flags.writeable


def test_results_may_be_one_number_or_none_and_never_share_the_input():
    assert concord.array("sum(a*b)", a=A, b=0.5) == 138
    assert concord.array("a + 1", a=np.zeros((0, 3))).shape == (0, 3)
    assert not np.shares_memory(concord.array("a", a=A), A)


@pytest.mark.parametrize(
    ("expression", "a"),
    [
        ("b", A),
        ("a +", A),
        ("a", A * 1j),
        ("a", A.astype("u8")),
        ("a", np.ones([1] * 9)),
        ("sum(a, axes=5)", A),
        (3, A),
    ],
)
def test_a_mistake_is_refused(expression, a):
    with pytest.raises(concord.InputError):
        concord.array(expression, a=a)


def test_devices_are_listed_and_tested():
    assert {"cpu", "reference", "opencl:0"} <= {device.id for device in concord.devices()}
    found = concord.verify("cpu", models="sphere", parts="known")
    assert found and found.passed > 0 and found.verdict == "agrees"
    with pytest.raises(concord.InputError, match="sphere"):
        concord.verify(models=["spere"])
