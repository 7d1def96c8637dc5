"""Bad arguments give clear exceptions."""

import inspect
import math
import pickle

import numpy as np
import pytest

import drumlin
from drumlin import RecipeError, RequestError


def read_only(array):
    array.flags.writeable = False
    return array


@pytest.mark.parametrize("out, kind, words", [
    (np.zeros((4, 6)), TypeError, "of float32, not float64"),
    (np.zeros((4, 6), "i4"), TypeError, "of float32, not int32"),
    (np.zeros((4, 6), ">f4"), TypeError, "of float32, not >f4"),
    ([[0.0] * 6] * 4, TypeError, "a NumPy array, not list"),
    (np.ma.zeros((4, 6), "f4"), TypeError, "not MaskedArray"),
    (np.zeros((6, 4), "f4"), RequestError, r"shape \(4, 6\), not \(6, 4\)"),
    (np.zeros(24, "f4"), RequestError, r"shape \(4, 6\), not \(24,\)"),
    (np.zeros((4, 12), "f4")[:, ::2], RequestError, "C-contiguous"),
    (np.zeros((4, 6), "f4")[::-1], RequestError, "C-contiguous"),
    (np.zeros((4, 6), "f4", order="F"), RequestError, "C-contiguous"),
    (np.zeros(97, "u1")[1:].view("f4").reshape(4, 6), RequestError, "aligned"),
    (read_only(np.zeros((4, 6), "f4")), RequestError, "read-only"),
])
def test_an_out_that_cannot_be_written_straight_is_refused(world, out, kind, words):
    for request in (lambda: world.grid(size=(6, 4), out=out), lambda: world.surface("height", size=(6, 4), out=out),
                    lambda: world.sample("height", np.ones((4, 6)), 0, out=out)):
        with pytest.raises(kind, match=words):
            request()
    assert not np.any(out)


def test_out_may_not_overlap_the_coordinates(world):
    xs = np.zeros(8)
    with pytest.raises(RequestError, match="shares memory"):
        world.sample("height", xs, xs, out=xs.view("f4")[:8])


@pytest.mark.parametrize("call, kind, words", [
    (lambda w: w.grid("heigth"), RequestError, "no field named 'heigth'\nhelp: did you mean 'height'"),
    (lambda w: w.grid(None), TypeError, "field must be text, not None"),
    (lambda w: w.grid(origin=(math.nan, 0)), RequestError, "x is not a number"),
    (lambda w: w.grid(origin=(0, 2**41)), RequestError, "past the limit of the world"),
    (lambda w: w.grid(origin=(0, 0, 0)), RequestError, r"origin must be \(x, z\)"),
    (lambda w: w.grid(origin="12"), TypeError, r"origin must be \(x, z\)"),
    (lambda w: w.grid(size=(4, 0)), RequestError, "at least 1 by 1"),
    (lambda w: w.grid(size=2.5), RequestError, "size must be a whole number, not 2.5"),
    (lambda w: w.grid(size=10**9), MemoryError, "needs 4,000,000,000 GB"),
    (lambda w: w.grid(size=10**10), RequestError, r"at most 2\^60 samples"),
    (lambda w: w.grid(size=10**30), RequestError, "size is far too large"),
    (lambda w: w.grid(step=0), RequestError, "step must be above 0"),
    (lambda w: w.grid(size=4, detail=math.nan), RequestError, "detail must be from 0"),
    (lambda w: w.grid(size=4, threads=-1), RequestError, "threads must be a count"),
    (lambda w: w.grid("solid", size=4), RequestError, "depends on y"),
    (lambda w: w.grid("solid", size=4, y=(3, 3)), RequestError, "no layers from y = 3 up to 3"),
    (lambda w: w.grid("root", (-3, 5), 4), RequestError, "NaN .* at x = -3, z = 5"),
    (lambda w: w.sample("height", [1, math.nan], [1, 2]), RequestError, "x is not a number"),
    (lambda w: w.sample("height", [1, 2], [1, math.inf]), RequestError, "past the limit"),
    (lambda w: w.sample("solid", 1, 2, y=math.nan), RequestError, "y is not a number"),
    (lambda w: w.sample("height", [1, 2], [1, 2, 3]), RequestError, r"do not match: \(2,\), \(3,\)"),
    (lambda w: w.sample("height", None, 1), TypeError, "x must be a number or an array of them, not None"),
    (lambda w: w.sample("height", [1], [1j]), TypeError, "z must hold real numbers, not complex128"),
    (lambda w: w.sample("height", ["1"], [1]), TypeError, "x must hold real numbers"),
    (lambda w: w.sample("height", np.ma.masked_equal([1, 2], 2), 0), RequestError, "masked"),
    (lambda w: w.blocks((0, 0), 4), RequestError, r"origin must be \(x, y, z\)"),
    (lambda w: w.blocks((0.5, 0, 0), 4), RequestError, "origin must be a whole number"),
    (lambda w: w.blocks((0, 0, 0), (4, -1, 4)), RequestError, "at least 1 sample along y"),
    (lambda w: w.blocks((0, 0, 0), 10**6), MemoryError, "GB"),
    (lambda w: w.blocks((0, 0, 0), 2, out=np.zeros((2, 2, 2), "i2")), TypeError, "of uint16, not int16"),
    (lambda w: w.surface("colour"), RequestError, "no layer named 'colour'"),
    (lambda w: w.scatter(rules="elm"), RequestError, "no scatter rule named 'elm'\nhelp: the rules are: oak, marker"),
    (lambda w: w.scatter(size=10**7), RequestError, "too many instances"),
    (lambda w: w.scatter((math.nan, 0)), RequestError, "not a number"),
    (lambda w: w.rivers(size=-1), RequestError, "cannot be -1 by -1"),
    (lambda w: w.to_dask("heigth"), RequestError, "no field named"),
    (lambda w: w.to_dask("solid"), RequestError, "depends on y"),
    (lambda w: w.to_dask(size=(2**40, 1)), RequestError, "chunks of 1024"),
    (lambda w: w.to_dask(chunks=0), RequestError, "at least 1"),
    (lambda w: w.replace(seed=1.5), TypeError, "seed must be a whole number or text"),
    (lambda w: w.replace(seed=2**64), RecipeError, "does not fit in 64 bits"),
    (lambda w: w.replace(params={"relif": 1}), RecipeError, "did you mean 'relief'"),
    (lambda w: w.replace(params={"relief": 401}), RecipeError, "outside its range, 0 to 400"),
    (lambda w: w.replace(params={"relief": math.nan}), RecipeError, "must be a number"),
    (lambda w: w.replace(params={"relief": None}), TypeError, "the param 'relief' must be a number, not None"),
    (lambda w: drumlin.World(None), TypeError, "recipe must be text or a path"),
    (lambda w: drumlin.World("islnd"), RecipeError, "did you mean 'island'"),
    (lambda w: drumlin.World("missing/a.toml"), RecipeError, "cannot read 'missing/a.toml'"),
    (lambda w: drumlin.World("a.drumlin"), RecipeError, "is a save"),
    (lambda w: drumlin.World("starter\0.toml"), ValueError, "null character"),
    (lambda w: drumlin.World("[fields]\nheight = 'x'"), ValueError, "from_text"),
])
def test_the_error_names_the_cause(world, call, kind, words):
    with pytest.raises(kind, match=words):
        call(world)


ODD = [None, True, -1, 0, 2**62, -2**62, 2**63, 10**400, 1e-320, 1e300, math.nan, -math.inf, 1j, "", "\0", "\ud800",
       b"\xff", (), (None, None), (math.nan, math.nan), (-2**62, 2**62), (2**62, -2**62, 1), {1: 2}, np.zeros(()),
       np.zeros((2, 2)), object()]
GOOD = dict(field="height", layer="biome", origin=(0, 0), size=4, x=[1], z=[2])


@pytest.mark.parametrize("method", ["grid", "axes", "sample", "blocks", "surface", "map", "scatter", "rivers",
                                    "replace", "export"])
def test_no_odd_argument_crashes_or_gets_as_far_as_the_binding(world, method, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    request = getattr(world, method)
    names = inspect.signature(request).parameters
    good = {**GOOD, "path": "a.npy"} | ({"origin": (0, 0, 0)} if method == "blocks" else {})
    good = {key: good[key] for key in good if key in names}
    request(**good)
    for name in names:
        for value in ODD:
            try:
                request(**{**good, name: value})
            except (drumlin.Error, TypeError, ValueError, MemoryError) as error:
                assert "incompatible function arguments" not in str(error), (name, value)


def test_a_recipe_error_says_where_what_and_what_to_try(tmp_path):
    file = tmp_path / "älps.toml"
    file.write_text("[fields]\nheight = 'perlni(period = 9)'\n")
    with pytest.raises(RecipeError) as caught:
        drumlin.World(file)
    for error in (caught.value, pickle.loads(pickle.dumps(caught.value))):
        assert type(error) is RecipeError
        assert (error.message, error.help) == ("there is no function named 'perlni'", "did you mean 'perlin'?")
        assert (error.file, error.line, error.column) == (str(file), 2, 11)
        assert str(error) == (f"{file}:2:11: error: there is no function named 'perlni'\n"
                              "  2 | height = 'perlni(period = 9)'\n"
                              "    |           ^~~~~~\n"
                              "help: did you mean 'perlin'?")


def test_a_file_that_is_not_text_is_a_recipe_error(tmp_path):
    (tmp_path / "a.toml").write_bytes(b"[fields]\nheight = '\xff\xfe'")
    with pytest.raises(RecipeError):
        drumlin.World(tmp_path / "a.toml")
