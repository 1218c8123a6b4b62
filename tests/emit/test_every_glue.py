"""What must hold for each key generator and each hash, in every library that has been built."""

import pytest

from emit.emitted import on_this_computer, on_virtual_board
from mcubench.catalogue.applications import all_applications
from mcubench.reference import standards
from support.firmware import needs_riot

WINDOW = 6


def every(operation):
    return [
        pytest.param(app.name, name, marks=() if app.standalone is not None else needs_riot)
        for app in all_applications().values()
        for name, facts in app.algorithms.items()
        if operation in dict(facts.rows()) and not app.not_built
    ]


def device_for(folder, app, algorithm):
    """This computer is quicker, where it can run the library."""
    is_portable = all_applications()[app].standalone is not None and app != "pkg_p256-cortex-m4"
    return (on_this_computer if is_portable else on_virtual_board)(folder, app, algorithm)


def shown_in(public_key, secret):
    """Where the key has a run of the secret's bytes, in either order."""
    keys = (public_key, public_key[::-1])
    starts = range(len(secret) - WINDOW + 1)
    return [at for at in starts if any(secret[at : at + WINDOW] in key for key in keys)]


def test_a_secret_in_a_key_is_noticed():
    secret = bytes(range(96))
    assert shown_in(b"\xff" + secret[16:22] + secret[45:39:-1], secret) == [16, 40]


@pytest.mark.slow
@pytest.mark.parametrize(("app", "algorithm"), every("keygen"))
def test_a_public_key_has_none_of_the_secret_randomness(tmp_path, app, algorithm):
    with device_for(tmp_path, app, algorithm) as device:
        public_key, secret_key = device("k")
        secret = device.drawn
        assert device("k")[0] != public_key
    bits = all_applications()[app].algorithms[algorithm].security_bits
    assert 8 * len(secret) >= bits
    if algorithm.startswith(("sphincs", "slh-dsa")):  # PK.seed, the last third, is public
        size = len(public_key) // 2
        assert secret == secret_key[: 3 * size]
        secret, published = secret[:-size], secret[-size:]
        assert public_key[:size] == published
    assert shown_in(public_key, secret) == []


@pytest.mark.slow
@pytest.mark.parametrize(("app", "algorithm"), every("hash"))
def test_a_hash_in_pieces_is_the_same_and_leaves_nothing(tmp_path, app, algorithm):
    message = bytes(range(1, 256)) * 2
    with device_for(tmp_path, app, algorithm) as device:
        for size in (0, 55, 56, 111, 112, 128, 136, 510):
            text = message[:size]
            digest, state = device("p", text[:1], b"", text[1:130], text[130:])
            assert digest == device("h", text)
            assert not any(state)
            if algorithm in standards.NAMES:
                assert digest == standards.digest(algorithm, text, len(digest))
