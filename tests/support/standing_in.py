"""`newswinnow`, with the stand-in for the matcher's networks."""

from detector.claims import Matcher
from newswinnow.cli import main
from tests.support.matching import load_stand_in

if __name__ == "__main__":
    Matcher.load = load_stand_in
    main()
