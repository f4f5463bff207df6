from detector.claims import Claim, ClaimIndex, NewsText, Stance
from tests.support.claims import stand_in_matcher


def test_a_match_names_its_passage():
    matcher, index = stand_in_matcher(), ClaimIndex()
    claims = [Claim(7, "Thousands of postal ballots were found dumped in a river in Ohio.")]
    index.add(claims, matcher.encode_claims(claims))
    body = "Counting begins next week. Thousands of postal ballots have been found dumped in an Ohio river."
    [matched, other] = matcher.match([NewsText(body), NewsText("The bakery opens at six.")], index)
    [match] = matched.matches
    assert (match.claim, match.stance) == (7, Stance.REPEATS)
    assert body[match.start : match.end].startswith("Thousands")
    assert not other.matches
