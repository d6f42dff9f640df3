"""What NumPy writes, and what it makes of the files that come back.

    peer.py make      writes .npy files, and prints the arguments of convert.sml for them
    peer.py check     compares each with its copies
    peer.py png FILE  prints a picture's rows, each pixel as six hexadecimal digits
"""
import itertools
import struct
import sys
import zlib

import numpy as np

KINDS = {"?": "bool", "i1": "int32", "u1": "real32", "i2": "real", "u2": "int32", "i4": "int32",
         "u4": "int", "i8": "int", "u8": "int", "f2": "real32", "f4": "real32", "f8": "real",
         "c8": "real32", "c16": "real"}


def values(code, shape, random):
    """Any bits at all, within what an ML int holds."""
    dtype = np.dtype(code)
    size = int(np.prod(shape))
    bits = np.frombuffer(random.bytes(size * dtype.itemsize), dtype).reshape(shape)
    if code == "?":
        return bits.view("u1") > 127
    return bits // dtype.type(4) if code in ("i8", "u8") else bits


def cases():
    random = np.random.default_rng(1)
    shapes = itertools.cycle([(7, 5), (11,), (3, 1, 4, 5), (1, 9), (2, 3, 4)])
    layouts = itertools.cycle(["rows", "cyclic", "columns"])
    versions = itertools.cycle([(1, 0), (2, 0), (3, 0)])
    small = [(code, next(shapes), endian, order)
             for code in KINDS for endian in "<>" for order in "CF"]
    large = [("f8", (301, 499), "<", "C"), ("i4", (3, 410, 501), ">", "F"),
             ("f8", (0, 3), "<", "C")]
    for number, (code, shape, endian, order) in enumerate(small + large):
        array = values(code, shape, random)
        array = array.astype(array.dtype.newbyteorder(endian), order=order)
        yield str(number), KINDS[code], next(layouts), next(versions), array


def make():
    commands = []
    for name, kind, layout, version, array in cases():
        with open(f"{name}.npy", "wb") as file:
            np.lib.format.write_array(file, array, version)
        commands.append(f"{kind} {layout} {name}.npy {name}-back.npy {name}.csv")
        if array.size > 0:
            commands.append(f"{kind} {layout} {name}.csv {name}-again.npy")
    print(" and ".join(commands))


def check():
    for name, _, _, _, array in cases():
        if array.dtype.kind == "c":
            array = np.stack([array.real, array.imag], axis=-1)
        back = np.load(f"{name}-back.npy")
        assert back.shape == array.shape, name
        assert np.array_equal(back, array, equal_nan=True), name
        if array.size > 0:
            text = np.loadtxt(f"{name}.csv", back.dtype, delimiter=",", ndmin=2)
            assert text.shape[1] == (array.shape[-1] if array.ndim > 1 else 1), name
            assert np.array_equal(text.ravel(), back.ravel(), equal_nan=True), name
            assert np.array_equal(np.load(f"{name}-again.npy"), text, equal_nan=True), name


def png(path):
    data = open(path, "rb").read()
    assert data[:8] == b"\x89PNG\r\n\x1a\n"
    chunks, at = {}, 8
    while at < len(data):
        (size,) = struct.unpack_from(">I", data, at)
        body = data[at + 4:at + 8 + size]
        assert struct.unpack_from(">I", data, at + 8 + size) == (zlib.crc32(body),)
        chunks[body[:4]] = chunks.get(body[:4], b"") + body[4:]
        at += size + 12
    columns, rows, depth, colour = struct.unpack(">IIBB3x", chunks[b"IHDR"])
    lines = np.frombuffer(zlib.decompress(chunks[b"IDAT"]), "u1").reshape(rows, -1)
    assert depth == 8 and b"IEND" in chunks and (lines[:, 0] == 1).all()
    pixels = lines[:, 1:].reshape(rows, columns, -1).cumsum(axis=1, dtype="u1")
    if colour == 3:
        pixels = np.frombuffer(chunks[b"PLTE"], "u1").reshape(-1, 3)[pixels[:, :, 0]]
    for row in np.broadcast_to(pixels, (rows, columns, 3)):
        print(row.tobytes().hex(" ", 3))


{"make": make, "check": check, "png": png}[sys.argv[1]](*sys.argv[2:])
