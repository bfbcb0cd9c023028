import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from lessons_lib import RRandom, simulate
from lessons_lib.errors import LessonsError

STREAMS = json.loads((Path(__file__).parents[1] / "reference" / "r_random.json").read_text("utf-8"))


@pytest.mark.parametrize("r", STREAMS, ids=lambda r: str(r["seed"][0]))
def test_a_long_mixed_stream_equals_r(r):
    def same(ours, name):
        assert_allclose(ours, r[name], rtol=1e-12)

    rng = RRandom(r["seed"][0])
    same(rng.uniform(-2, 5, 2), "uniform")
    same([rng.normal(10, 3), rng.normal(10, 3)], "normal")
    same(rng.normal(size=(2, 3)).ravel(), "matrix_by_row")
    same([*rng.normal([1, 2, 3], [1, 0, 2]), *rng.uniform(1, [2, 1, 3])], "some_without_spread")
    same(rng.permutation([10, 20, 30, 40, 50]), "shuffled")
    for n in (1, 2, 3, 48, 1061, 32768, 32769, 65536, 65537, 140000):
        order = rng.permutation(n) + 1
        assert [*order[:3], (order * np.arange(1, n + 1) % 1000003).sum()] == r[f"sample_{n}"]
    draws = rng.normal(size=100_000)
    same([draws.min(), draws.max()], "extremes")
    same(simulate(rng, n=7, spurious=2, sigma=2.5).iloc[-1], "simulated_last_row")


@pytest.mark.parametrize("method", ["normal", "uniform"])
@pytest.mark.parametrize("size", [None, 0, 1, 4, (2, 3), (2, 0), (2, 3, 4), np.int64(3)])
def test_shapes_and_types_are_numpys(method, size):
    ours = getattr(RRandom(1), method)(size=size)
    numpys = getattr(np.random.default_rng(1), method)(size=size)
    assert type(ours) is type(numpys)
    assert np.shape(ours) == np.shape(numpys)


@pytest.mark.parametrize("seed", range(5))
def test_drawing_in_pieces_equals_drawing_at_once(seed):
    sizes = np.random.default_rng(seed).integers(0, 700, 6)
    rng = RRandom(seed)
    pieces = np.concatenate([rng.normal(size=size) for size in sizes])
    assert_array_equal(pieces, RRandom(seed).normal(size=sizes.sum()))


def test_a_matrix_with_a_constant_column_is_filled_by_column():
    ours = RRandom(4).normal(0, [1, 0, 1], size=(2, 3))
    assert_array_equal(ours[:, [0, 2]], RRandom(4).normal(size=(2, 2)))
    assert_array_equal(ours[:, 1], 0)


def test_permutation_shuffles_a_copy_of_the_rows():
    rows = np.arange(20).reshape(10, 2)
    assert_array_equal(RRandom(3).permutation(rows), rows[RRandom(3).permutation(10)])
    assert_array_equal(rows.ravel(), np.arange(20))
    assert RRandom(3).permutation([7]).tolist() == [7]
    assert RRandom(3).permutation(0).tolist() == RRandom(3).permutation([]).tolist() == []


@pytest.mark.parametrize("seed", [23.0, np.int32(23), np.uint8(23)])
def test_a_seed_may_be_any_kind_of_number(seed):
    assert RRandom(seed).uniform() == RRandom(23).uniform()


@pytest.mark.parametrize("seed", [2**31, -(2**31), 10**400, float("nan"), None, "23"])
def test_a_seed_that_r_has_no_stream_for_is_refused(seed):
    with pytest.raises(LessonsError, match="seeds are whole numbers"):
        RRandom(seed)


@pytest.mark.parametrize(
    "call",
    [
        lambda rng: rng.normal(0, -1),
        lambda rng: rng.normal(0, np.nan, 3),
        lambda rng: rng.uniform(2, 1),
        lambda rng: rng.permutation(-1),
        lambda rng: rng.permutation(2.5),
        lambda rng: rng.normal([1, 2, 3], 1, size=2),
    ],
)
def test_bad_arguments_are_refused_and_use_no_draws(call):
    rng = RRandom(1)
    with pytest.raises(ValueError):
        call(rng)
    assert rng.uniform() == RRandom(1).uniform()
