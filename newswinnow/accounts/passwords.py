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
    """Takes as long without a hash as with one, so that the time tells nobody which names exist."""
    try:
        return _HASHER.verify(password_hash or _decoy(), _composed(password)) and password_hash is not None
    except VerificationError:
        return False


def digest(token: str) -> str:
    """A token is long and random, so a quick hash keeps it safe."""
    return sha256(token.encode()).hexdigest()


def _composed(password: str) -> str:
    """Keyboards differ in how they encode an accent."""
    return unicodedata.normalize("NFC", password)


@cache
def _decoy() -> str:
    return _HASHER.hash("")
