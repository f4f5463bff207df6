from newswinnow.articles.scores import format_score


def test_the_highest_scores_are_told_apart_and_none_reads_as_certain():
    shown = [format_score(score) for score in (0.5, 0.97, 0.9951, 0.9982, 0.99962, 0.999999)]
    assert shown == ["0.50", "0.97", "0.995", "0.998", "0.9996", "0.9999"]
