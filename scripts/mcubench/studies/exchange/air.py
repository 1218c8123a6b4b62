"""Calculated times on the air. docs/exchanges.md has the assumptions."""

import math
from collections.abc import Iterable

from mcubench.results.record import Record

COAP_BLOCK_BYTES = 64

_COAP_BYTES = 4 + 2 + 2 + 1  # header, token, Content-Format, payload marker
_COAP_BLOCK_OPTION_BYTES = 3
_6LOWPAN_BYTES = 2 + 7  # IPHC with elided addresses, UDP with both ports
_802154_BYTES = 6 + 9 + 2  # PHY header, MAC header with short addresses, checksum
_802154_BYTE_S = 8 / 250e3
_802154_LARGEST_BYTES = 6 + 127
_FRAGMENT_HEADER_BYTES, _FRAGMENT_BYTES = 5, 104  # RFC 4944

_LORA_BANDWIDTH_HZ = 125e3
_LORA_PREAMBLE_SYMBOLS = 8 + 4.25
_LORAWAN_BYTES = 13
LORA_PAYLOAD_BYTES = {7: 222, 12: 51}
"""The most that one EU868 frame carries, by spreading factor."""


def coap_blocks(payload_bytes: int) -> int:
    return math.ceil(payload_bytes / COAP_BLOCK_BYTES)


def ieee802154_s(payload_bytes: int) -> float:
    """A frame for each CoAP block, without acknowledgements or back-off."""
    blocks = coap_blocks(payload_bytes)
    headers = _802154_BYTES + _6LOWPAN_BYTES + _COAP_BYTES
    if blocks > 1:
        headers += _COAP_BLOCK_OPTION_BYTES
    return (payload_bytes + blocks * headers) * _802154_BYTE_S


def fragmented_802154_s(payload_bytes: int) -> float:
    """One UDP datagram, which 6LoWPAN cuts up if it outgrows a frame."""
    size = payload_bytes + _6LOWPAN_BYTES
    if size + _802154_BYTES <= _802154_LARGEST_BYTES:
        return (size + _802154_BYTES) * _802154_BYTE_S
    frames = math.ceil(size / _FRAGMENT_BYTES)
    return (size + frames * (_802154_BYTES + _FRAGMENT_HEADER_BYTES)) * _802154_BYTE_S


def lora_frame_s(frame_bytes: int, spreading_factor: int) -> float:
    """Semtech's formula, with an explicit header, a CRC and coding rate 4/5."""
    symbol_s = 2**spreading_factor / _LORA_BANDWIDTH_HZ
    has_low_data_rate = symbol_s > 0.016
    bits_per_group = 4 * (spreading_factor - 2 if has_low_data_rate else spreading_factor)
    groups = math.ceil((8 * frame_bytes - 4 * spreading_factor + 28 + 16) / bits_per_group)
    return float((_LORA_PREAMBLE_SYMBOLS + 8 + 5 * max(groups, 0)) * symbol_s)


def lorawan_s(payload_bytes: int, spreading_factor: int) -> float:
    """The bare payload in as few frames as it takes."""
    most = LORA_PAYLOAD_BYTES[spreading_factor]
    sizes = (min(most, payload_bytes - sent) for sent in range(0, payload_bytes, most))
    return sum(lora_frame_s(size + _LORAWAN_BYTES, spreading_factor) for size in sizes)


def flights_in(rows: Iterable[Record]) -> list[Record]:
    return sorted(
        (row for row in rows if row.operation.startswith("flight-")), key=lambda row: row.operation
    )


def datagram_sizes(rows: Iterable[Record]) -> list[int]:
    """Of one handshake. The device sends the first, and then the ends take turns."""
    sizes = (size for row in flights_in(rows) for size in (row.received_bytes, row.sent_bytes))
    return [size for size in sizes if size]
