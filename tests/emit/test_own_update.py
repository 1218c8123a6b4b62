"""`pick --key --image --signature`, with keys and signatures from other people's tools."""

import hashlib
import json
import os
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path

import ecdsa
import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import mldsa

from emit.emitted import BOARD, make
from mcubench.files import locked
from mcubench.results.table import read_csv
from mcubench.studies.emit.signer import read_signer
from support.command import run_command
from support.firmware import RIOTBASE, needs_riot

IMAGE = random.Random(26).randbytes(256 * 1024)
PUBLIC = "openssl pkey -in secret.pem -pubout -out secret.pub"
KEYS = {
    "ed25519": f"openssl genpkey -algorithm ed25519 -out secret.pem; {PUBLIC}",
    "secp256r1": f"openssl ecparam -name prime256v1 -genkey -out secret.pem; {PUBLIC}",
    "lms": "hsslms genkey secret --levels 1 --lms 5 --lmots 2",
}


def shell(folder, script):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path}
    subprocess.run(["sh", "-ec", script], cwd=folder, env=environment, check=True, timeout=120)


def pick(folder, *options, board=BOARD.name, status=0):
    files = ("--key", folder / "secret.pub", "--image", folder / "firmware.bin")
    question = ("--board", board, "--operation", "update", "--licence", "any")
    return run_command("pick", *question, *files, *options, status=status)


def answer(folder, *options, **more):
    output = pick(folder, "--format", "json", *options, **more)
    return json.JSONDecoder().raw_decode(output[output.index("{") :])[0]


def new_signer(folder, keys):
    folder.mkdir(exist_ok=True)
    shell(folder, keys)
    (folder / "firmware.bin").write_bytes(IMAGE)
    return folder


def sign_as_the_readme_says(app, signer):
    """Returns the signature, which then lies in the application's folder."""
    commands = re.search(
        r"## Sign an image.*?```sh\n(.*?)```", (app / "README.md").read_text(), re.S
    )
    shell(app, commands[1].replace("secret", str(signer / "secret")))
    return (app / "image.sig").read_bytes()


def flipped(content, at):
    return content[:at] + bytes([content[at] ^ 1]) + content[at + 1 :]


def verdicts(app, cases):
    """Of the emitted update.c on this computer, for pairs of an image and a signature."""
    shutil.copy(Path(__file__).with_name("update_driver.c"), app / "main.c")
    done = make(app)
    assert done.returncode == 0, done.stderr
    sent = b"".join(len(it).to_bytes(4, sys.byteorder) + it for case in cases for it in case)
    said = subprocess.run([app / "bin" / "program"], input=sent, capture_output=True, timeout=120)
    assert (said.returncode, len(said.stdout)) == (0, len(cases))
    return [it == ord("1") for it in said.stdout]


@pytest.mark.slow
@pytest.mark.parametrize("kind", KEYS)
def test_the_readme_leads_to_an_image_that_verifies_in_the_promised_time(tmp_path, kind):
    signer, app = new_signer(tmp_path / "signer", KEYS[kind]), tmp_path / "app"
    promised = answer(signer, "--emit", app)["recommendation"]
    assert (promised["algorithm"].split("-")[0], promised["message_bytes"]) == (kind, len(IMAGE))
    assert "README.md says how to sign" in make(app).stderr
    signature = sign_as_the_readme_says(app, signer)

    tried = answer(signer, "--signature", app / "image.sig")["signature"]
    assert tried["valid"]
    assert tried["time_us"] == pytest.approx(promised["median_us"], rel=0.03)

    stranger = new_signer(tmp_path / "stranger", KEYS[kind])
    for spoiled in (signature[:-1], sign_as_the_readme_says(app, stranger)):
        (tmp_path / "bad.sig").write_bytes(spoiled)
        assert "REFUSES" in pick(signer, "--signature", tmp_path / "bad.sig", status=1)
    (tmp_path / "good.sig").write_bytes(signature)
    (signer / "firmware.bin").write_bytes(flipped(IMAGE, len(IMAGE) - 1))
    assert "REFUSES" in pick(signer, "--signature", tmp_path / "good.sig", status=1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("keys", "library"),
    [
        (KEYS["ed25519"], "monocypher"),
        (KEYS["secp256r1"], "bearssl"),
        ("hsslms genkey secret --levels 2 --lms 5 --lmots 4", "wolfcrypt"),
    ],
)
def test_any_changed_byte_and_any_cut_fails(tmp_path, keys, library):
    signer, app = new_signer(tmp_path / "signer", keys), tmp_path / "app"
    small = IMAGE[:2100]
    (signer / "firmware.bin").write_bytes(small)
    pick(signer, "--emit", app, "--library", library, board="nrf52dk")
    signature = sign_as_the_readme_says(app, signer)
    wrong = [(flipped(small, at), signature) for at in range(len(small))]
    wrong += [(small, flipped(signature, at)) for at in range(len(signature))]
    wrong += [(small, signature[:size]) for size in range(len(signature))]
    wrong += [(small, signature + b"\0"), (small[:-1], signature), (small + b"\0", signature)]
    assert verdicts(app, [(small, signature), *wrong]) == [True] + [False] * len(wrong)


@pytest.mark.slow
def test_ders_short_and_padded_numbers_are_read_and_other_encodings_are_not(tmp_path):
    secret = ecdsa.SigningKey.from_secret_exponent(26, ecdsa.NIST256p, hashlib.sha256)
    (tmp_path / "secret.pub").write_bytes(secret.verifying_key.to_der())
    (tmp_path / "firmware.bin").write_bytes(b"image")
    pick(tmp_path, "--emit", tmp_path / "app", "--library", "bearssl", board="nrf52dk")
    (tmp_path / "app" / "image.sig").write_bytes(b"0")
    made = (secret.sign(b"image", sigencode=ecdsa.util.sigencode_der, k=k) for k in range(1, 1500))
    shapes = {(der[3], der[5 + der[3]]): der for der in made}
    assert {size for shape in shapes for size in shape} >= {31, 32, 33}
    plain = shapes[32, 32]
    padded = bytes([0x30, plain[1] + 1, 2, 33, 0]) + plain[4:]
    negative = bytes([0x30, shapes[33, 32][1] - 1, 2, 32]) + shapes[33, 32][5:]
    cases = [(b"image", der) for der in (*shapes.values(), padded, negative)]
    assert verdicts(tmp_path / "app", cases) == [True] * len(shapes) + [False, False]


@pytest.mark.slow
def test_an_image_beyond_the_flash_is_said_to_need_an_external_one(tmp_path):
    signer, app = new_signer(tmp_path / "signer", KEYS["secp256r1"]), tmp_path / "app"
    assert "external flash" not in pick(signer)
    assert "needs external flash" in pick(
        signer, "--emit", app, "--library", "bearssl", board="nucleo-l073rz"
    )
    sign_as_the_readme_says(app, signer)
    assert "undefined reference to `update_read'" in make(app).stderr
    tried = answer(signer, "--signature", app / "image.sig", board="nucleo-l073rz")
    assert tried["signature"]["valid"]


@pytest.mark.slow
def test_a_signature_of_the_whole_image_or_in_text_is_explained(tmp_path):
    signer = new_signer(tmp_path, KEYS["ed25519"])
    shell(signer, "openssl pkeyutl -sign -rawin -inkey secret.pem -in firmware.bin -out whole")
    shell(signer, "openssl base64 -in whole -out text")
    for name, cause in (("whole", "It signs the whole image"), ("text", "is text")):
        output = pick(signer, "--signature", signer / name, "--library", "wolfcrypt", status=1)
        assert cause in " ".join(output.split())


@pytest.mark.slow
def test_an_ml_dsa_key_will_do(tmp_path):
    secret = mldsa.MLDSA44PrivateKey.from_seed_bytes(bytes(32))
    form = (serialization.Encoding.PEM, serialization.PublicFormat.SubjectPublicKeyInfo)
    (tmp_path / "secret.pub").write_bytes(secret.public_key().public_bytes(*form))
    (tmp_path / "firmware.bin").write_bytes(IMAGE[:5000])
    (tmp_path / "sig").write_bytes(secret.sign(hashlib.sha256(IMAGE[:5000]).digest()))
    assert answer(tmp_path, "--signature", tmp_path / "sig")["signature"]["valid"]


@needs_riot
@pytest.mark.parametrize("kind", KEYS)
def test_riot_builds_it_and_it_takes_the_promised_time(tmp_path, kind):
    signer, app = new_signer(tmp_path / "signer", KEYS[kind]), tmp_path / "app"
    promised = answer(signer, "--emit", app)["recommendation"]["median_us"]
    sign_as_the_readme_says(app, signer)
    with locked(Path(RIOTBASE)):
        done = make(app, base=RIOTBASE)
    assert done.returncode == 0, done.stdout + done.stderr
    (image,) = app.glob("bin/*/*.elf")
    timing = ("--board", BOARD.name, "--function", "update_is_signed", "--out", tmp_path / "out")
    assert "The update is valid." in run_command("time", image, *timing)
    (row,) = (it for it in read_csv(tmp_path / "out" / "results.csv") if it.source == "virtual")
    assert row.time_us == pytest.approx(promised, rel=0.03)


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    folder = new_signer(tmp_path_factory.mktemp("keys"), KEYS["secp256r1"])
    shell(
        folder,
        """
        openssl pkey -in secret.pem -pubout -outform DER -out public.der
        openssl ec -in secret.pem -pubout -conv_form compressed -out compressed.pem
        openssl pkey -in secret.pem -pubout -text -out described.pem
        openssl pkey -in secret.pem -outform DER -out secret.der
        openssl pkey -in secret.pem -aes128 -passout pass:word -out locked.pem
        openssl pkcs8 -topk8 -in secret.pem -passout pass:word -outform DER -out locked.der
        cat secret.pub secret.pem > both.pem
        openssl req -new -x509 -key secret.pem -subj /CN=x -out certificate.pem
        openssl genpkey -algorithm x25519 | openssl pkey -pubout -out x25519.pem
        openssl ecparam -name secp384r1 -genkey | openssl pkey -pubout -out p384.pem
        hsslms genkey tree --levels 2 --lms 5 --lmots 4
        cp tree.prv renamed.key
        """,
    )
    text, tree = (folder / "secret.pub").read_text(), (folder / "tree.pub").read_bytes()
    saved = {
        "windows.pem": text.replace("\n", "\r\n").encode("utf-8-sig"),
        "powershell.pem": text.encode("utf-16"),
        "powershell-secret.pem": (folder / "secret.pem").read_text().encode("utf-16"),
        "raw": bytes(range(32)),
        "empty": b"",
        "bare.pub": tree[4:],
        "w1.pub": tree[:11] + b"\1" + tree[12:],
    }
    for name, content in saved.items():
        (folder / name).write_bytes(content)
    return folder


@pytest.mark.parametrize(
    "name", ["public.der", "compressed.pem", "described.pem", "windows.pem", "powershell.pem"]
)
def test_a_key_is_the_same_however_it_was_saved(keys, name):
    assert read_signer(keys / name) == read_signer(keys / "secret.pub")
    assert read_signer(keys / name).public_key == (keys / "public.der").read_bytes()[-65:]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        *((it, "private key") for it in ("secret.pem", "secret.der", "locked.pem", "locked.der")),
        *((it, "private key") for it in ("both.pem", "powershell-secret.pem", "tree.prv")),
        ("renamed.key", "no public key"),
        ("raw", "no public key"),
        ("firmware.bin", "no public key"),
        ("certificate.pem", "is a certificate"),
        ("x25519.pem", "verifies with X25519"),
        ("p384.pem", "verifies with secp384r1"),
        ("bare.pub", "bare LMS tree"),
        ("w1.pub", "W = 2, 4 or 8"),
        ("empty", "is empty"),
        ("missing", "No such file"),
    ],
)
def test_any_other_key_is_refused_and_nothing_is_written(keys, tmp_path, name, cause):
    output = pick(keys, "--key", keys / name, "--emit", tmp_path / "app", status=2)
    assert cause in output
    assert not (tmp_path / "app").exists()


@pytest.mark.parametrize("option", ["--image", "--signature"])
def test_a_private_key_is_not_copied_as_another_file(keys, tmp_path, option):
    output = pick(keys, option, keys / "secret.pem", "--emit", tmp_path / "app", status=2)
    assert "private key" in output
    assert not (tmp_path / "app").exists()


def test_each_level_of_an_lms_key_counts(keys):
    content = (keys / "tree.pub").read_bytes()
    (keys / "one.pub").write_bytes((1).to_bytes(4) + content[4:])
    one, two = (
        answer(keys, "--key", keys / it)["recommendation"] for it in ("one.pub", "tree.pub")
    )
    assert two["median_us"] - one["median_us"] == pytest.approx(one["parts"][0]["median_us"])
    assert read_signer(keys / "tree.pub").signature_bytes == 4 + 2 * 2348 + 56


def test_mbed_tls_is_not_offered_for_a_tree_that_it_would_refuse(keys):
    def key(height_code):
        head = b"".join(it.to_bytes(4) for it in (1, height_code, 4))
        (keys / "w8.pub").write_bytes(head + bytes(48))
        return "--key", keys / "w8.pub", "--library", "mbedtls"

    assert "lms-h10-w8, mbedtls" in pick(keys, *key(6))
    assert "does not take a tree of height 15" in pick(keys, *key(7), status=1)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--operation verify", "are for --operation update"),
        ("--size 1KB", "Leave out --size"),
        ("--algorithm ed25519", "Leave out --algorithm"),
    ],
)
def test_options_that_contradict_the_files_are_refused(keys, options, cause):
    assert cause in pick(keys, *options.split(), status=2)


def test_a_library_from_riot_is_not_chosen_for_a_trial(keys):
    (keys / "any.sig").write_bytes(b"0")
    output = pick(keys, "--library", "tinycrypt", "--signature", keys / "any.sig", status=1)
    assert "cannot run code that comes from RIOT" in " ".join(output.split())
