import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from lessons_lib import RRandom, simulate
from lessons_lib.errors import LessonsError

KINDS = [RRandom, np.random.default_rng]


def test_seed_23_gives_the_lectures_table_and_then_its_folds(r_values):
    lecture = r_values["lecture_2"]
    rng = RRandom(23)
    table = simulate(rng)
    assert list(table) == ["x1", "x2", "y", *(f"z{i}" for i in range(1, 299))]
    assert len(table) == 500
    for column, values in lecture["head"].items():
        assert_allclose(table[column].head(6), values, rtol=1e-12)
    assert table["z298"].iloc[-1] == pytest.approx(lecture["last_cell_z298"], rel=1e-12)
    assert rng.permutation(np.arange(500) % 5 + 1).tolist() == lecture["printed_folds"]


@pytest.mark.parametrize("kind", KINDS)
def test_more_spurious_columns_leave_the_earlier_ones_alone(kind):
    wide = simulate(kind(5), n=30, spurious=9)
    for spurious in (0, 4):
        narrow = simulate(kind(5), n=30, spurious=spurious)
        pd.testing.assert_frame_equal(narrow, wide.iloc[:, : 3 + spurious])


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("sigma", [0, 0.5, 3])
def test_sigma_is_the_noise_around_the_true_plane(kind, sigma):
    table = simulate(kind(8), n=20_000, spurious=1, sigma=sigma)
    noise = table["y"] - (2 + 7 * table["x1"] - 8 * table["x2"])
    assert np.sqrt((noise**2).mean()) == pytest.approx(sigma, rel=0.03)
    assert abs(table["y"].corr(table["z1"])) < 0.03


@pytest.mark.parametrize("bad", [{"n": -1}, {"n": 2.5}, {"spurious": -1}, {"sigma": -1}])
def test_a_bad_setting_is_named(bad):
    with pytest.raises(LessonsError, match=f"^{next(iter(bad))} "):
        simulate(RRandom(1), **bad)


def test_a_seed_in_place_of_a_stream_is_explained():
    with pytest.raises(LessonsError, match=r"RRandom\(23\)"):
        simulate(23)
