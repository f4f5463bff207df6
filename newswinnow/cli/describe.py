"""`newswinnow describe`."""

from newswinnow.cli import corpus_options as shared
from newswinnow.cli.output import out, plain, print_table


def describe(
    corpora: shared.Corpora,
    labels: shared.Labels = None,
    per_class: shared.PerClass = None,
    seed: shared.Seed = 0,
) -> None:
    """Describe corpora, and warn of words that give labels away."""
    from detector.corpora import description

    for corpus in shared.read(corpora, labels, per_class, seed, as_written=True):
        found = description.describe(corpus)
        profiles = [*found.classes.items(), ("(all)", found.whole)]
        out.print(plain(corpus.name), style="bold")
        print_table(
            ["class", "texts", "mean tokens", "min", "max", "std", "unique tokens", "all tokens"],
            (
                [
                    *(label, each.texts, f"{each.mean_tokens:.1f}", each.min_tokens, each.max_tokens),
                    *(f"{each.std_tokens:.1f}", each.unique_tokens, each.all_tokens),
                ]
                for label, each in profiles
            ),
        )
        out.print()
        print_table(
            ["class", "top words", "topic"],
            ([label, " ".join(each.top_words), " ".join(each.topic)] for label, each in profiles),
        )
        out.print()
        for each in found.giveaways:
            out.print(
                f'Warning: "{each.word}" gives the label away: it is in {each.share:.0%} of the '
                f"{plain(each.label)} texts and {each.share_elsewhere:.0%} of the others."
            )
