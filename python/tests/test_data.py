import pickle
from pathlib import Path

import numpy as np
import pytest
from formulas import Q
from numpy.testing import assert_allclose, assert_array_equal

import concord


def test_a_file_gives_its_columns_in_the_engines_units():
    Path("a.csv").write_text("q (1/nm),I,dI\n2,20,0.2\n1,10,0.1\n")
    (data,) = concord.load("a.csv")
    assert_allclose([data.q, data.I, data.dI], [[0.1, 0.2], [10, 20], [0.1, 0.2]])
    assert data.dq is None


def test_every_entry_comes_with_its_metadata():
    entry = """<SASentry><Title>{}</Title><SASdata><Idata><Q unit="1/A">0.1</Q><I unit="1/cm">2</I></Idata></SASdata>
        <SASsample><ID>a</ID><thickness unit="mm">1.5</thickness></SASsample></SASentry>"""
    Path("a.xml").write_text(f'<SASroot version="1.1">{entry.format("one")}{entry.format("&lt;b>")}</SASroot>')
    entries = pickle.loads(pickle.dumps(concord.load(Path("a.xml"))))
    assert [data.title for data in entries] == ["one", "<b>"]
    assert (entries[1].metadata["sample/thickness"], entries[1].metadata_units["sample/thickness"]) == (1.5, "mm")
    assert "<b>" not in entries[1]._repr_html_()


def test_arrays_are_cleaned_as_a_file_is():
    with pytest.warns(concord.ConcordWarning, match="left out") as caught:
        data = concord.Data([3, 0, 2, 1, 4], np.ma.masked_equal([30, 5, np.nan, 10, 7], 7), 0.5)
    assert len(caught) == 2
    assert_array_equal([data.q, data.I, data.dI], [[1, 3], [10, 30], [0.5, 0.5]])


def test_data_cannot_be_changed_behind_the_engine():
    given = Q.copy()
    data = concord.Data(Q, given)
    given[:] = 0
    with pytest.raises(ValueError, match="read-only"):
        data.I[0] = 1
    with pytest.raises(AttributeError, match="replace"):
        data.I = given
    assert_array_equal(data.replace(I=2 * data.I).I, 2 * Q)


@pytest.mark.parametrize(
    ("columns", "said"),
    [
        ({"q": Q}, "need I"),
        ({"q": Q, "I": Q[1:]}, "shape"),
        ({"q": Q, "I": Q, "dI": [1]}, "shape"),
        ({"q": [Q], "I": [Q]}, "one axis"),
        ({"qx": Q, "I": Q}, "qx and qy"),
        ({"z": Q, "I": Q, "dq": Q}, "belong"),
        ({"q": [], "I": []}, "no usable point"),
    ],
)
def test_columns_that_do_not_fit_are_refused(columns, said):
    with pytest.raises(concord.InputError, match=said):
        concord.Data(**columns)


@pytest.mark.parametrize("file", ["missing.csv", ".", "", "a\0b", 3, None])
def test_what_is_not_a_data_file_is_refused(file):
    with pytest.raises(concord.InputError):
        concord.load(file)
