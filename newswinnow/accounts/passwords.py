"""Passwords, kept as argon2id hashes, and random tokens, kept as digests."""

import unicodedata
from functools import cache
from hashlib import sha256

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from newswinnow.errors import InvalidInput

MIN_LENGTH = 10
MAX_LENGTH = 256

_HASHER = PasswordHasher()


def hashed(password: str) -> str:
    if not MIN_LENGTH <= len(password) <= MAX_LENGTH:
        raise InvalidInput(f"A password has from {MIN_LENGTH} to {MAX_LENGTH} characters.")
    return _HASHER.hash(_composed(password))


def matches(password: str, password_hash: str | None) -> bool:
    """Return whether the password is right. With no hash it takes as long, so time gives no name away."""
    try:
        return _HASHER.verify(password_hash or _decoy(), _composed(password)) and password_hash is not None
    except VerificationError:
        return False


def digest(token: str) -> str:
    """Return a quick hash of a token, which is enough for something so long and random."""
    return sha256(token.encode()).hexdigest()


def _composed(password: str) -> str:
    """Return the password in one Unicode form, since keyboards differ in how they encode an accent."""
    return unicodedata.normalize("NFC", password)


@cache
def _decoy() -> str:
    return _HASHER.hash("")
