import numba

from neolex.cli.build import _saying_when_compiling


def test_compiling_is_announced_once_and_only_when_it_happens(capsys):
    first, second = numba.njit(lambda: 1), numba.njit(lambda: 2)
    for expected in (1, 0):
        with _saying_when_compiling():
            assert first() + second() == 3
        assert capsys.readouterr().err.count("Compiling") == expected
