"""The kinds of member that a model folder can hold."""

from detector.members.committee import Committee
from detector.members.lexical import Lexical
from detector.members.misrobaerta import MisRoBaerta
from detector.members.probe import Probe
from detector.members.protocol import Member

_KINDS: list[type[Member]] = [Committee, MisRoBaerta, Probe, Lexical]
MEMBER_KINDS = {kind.name: kind for kind in _KINDS}
