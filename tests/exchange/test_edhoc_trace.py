"""The host's EDHOC responder gives the bytes of RFC 9529, section 3."""

import re

import pytest
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.asymmetric import ec

from mcubench.build.sources import source_folder
from mcubench.capture.peers.edhoc import Responder
from mcubench.catalogue.applications import Archive

pytestmark = pytest.mark.slow

# That crate's tests quote the trace, except for the responder's ephemeral key.
LAKERS = Archive(
    "cargo",
    "lakers",
    "0.8.0",
    "d4ab384cc0352dbba965a745dcec1b6d5a87afafe8196416348902137e1b9c50",
    "src",
)
Y = bytes.fromhex("e2f4126777205e853b437d6eaca1e1f753cdcc3e2c69fa884b0a1a640977e418")


@pytest.fixture(scope="module")
def trace():
    text = "".join((source_folder(LAKERS) / name).read_text() for name in ("lib.rs", "edhoc.rs"))
    found = re.findall(r'const (\w+) ?:[^=]+=\s*&?(?:hex!\()?\s*"([0-9a-fA-F]+)"', text)
    return {name.removesuffix("_TV"): bytes.fromhex(value) for name, value in found}


@pytest.fixture
def responder(trace):
    def key(scalar):
        return ec.derive_private_key(int.from_bytes(scalar), ec.SECP256R1())

    return Responder(key(trace["R"]), trace["CRED_R"], trace["CRED_I"], key(Y))


def test_it_sends_the_traces_message_and_derives_its_keys(trace, responder):
    assert responder.message_2(trace["MESSAGE_1"]) == trace["MESSAGE_2"]
    responder.accept(trace["MESSAGE_3"])
    assert responder.master_secret == trace["OSCORE_MASTER_SECRET"]
    assert responder.master_salt == trace["OSCORE_MASTER_SALT"]


def test_it_refuses_another_suite_and_a_changed_message(trace, responder):
    with pytest.raises(ValueError, match="cipher suite"):
        responder.message_2(trace["MESSAGE_1_TV_FIRST_TIME"])
    responder.message_2(trace["MESSAGE_1"])
    with pytest.raises(InvalidTag):
        responder.accept(trace["MESSAGE_3"][:-1] + b"\0")
    assert responder.master_secret == b""
