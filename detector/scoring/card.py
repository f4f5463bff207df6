"""The model card that each model folder carries."""

from scipy.special import expit

from detector.members.committee import Committee
from detector.scoring.model import Model

_FALSE_ALARM_RATES = (0.005, 0.01, 0.02, 0.05, 0.1)


def model_card(model: Model, version: str) -> str:
    """Return a description of a model in Markdown."""
    encoders = [
        f"| {role} | {spec.name} | {spec.revision or ''} | "
        f"{', '.join(map(str, spec.layers)) or 'last'} | {spec.max_tokens} |"
        for role, spec in model.encoders.items()
    ]
    corpora = [
        f"| {name} | {', '.join(f'{label} {count:,}' for label, count in counts.items())} |"
        for name, counts in model.corpora.items()
    ]
    groups = sorted(set(model.held_out.languages) & {"", *model.scope.languages})
    thresholds = [
        f"| {language or 'all'} | {model.held_out.credible_in(language).sum():,} | "
        + " | ".join(f"{expit(model.threshold(rate, language)):.3f}" for rate in _FALSE_ALARM_RATES)
        + " |"
        for language in groups
    ]
    committee = model.member(Committee)
    lines = [
        f"# {version}",
        "",
        "A newswinnow model. Its score is a priority for review: it says how much a text resembles the",
        "misleading texts below, never that it is false. It is calibrated for a stream that is",
        "half misleading.",
        "",
        f"- Languages: {', '.join(model.scope.languages)}",
        f"- Shortest text, in words after cleaning: {model.scope.min_words}",
        f"- Members: {', '.join(member.name for member in model.members)}",
        f"- Domains: {', '.join(committee.domains) if committee else 'none'}",
        f"- Types: {', '.join(model.types) or 'none'}",
        *(f"- By the model {own.name}: {', '.join(own.scope.languages)}" for own in model.companions),
        "",
        "| role | frozen encoder | revision | layers | tokens |",
        "|---|---|---|---|---|",
        *encoders,
        "",
        "| trained on | texts |",
        "|---|---|",
        *corpora,
        "",
        "The thresholds for each rate of false alarms come from credible texts, each scored by a model that",
        "was not trained on it. Expect more false alarms on texts unlike them.",
        "",
        f"| language | credible texts | {' | '.join(f'{rate:.1%}' for rate in _FALSE_ALARM_RATES)} |",
        "|---" * (2 + len(_FALSE_ALARM_RATES)) + "|",
        *thresholds,
    ]
    return "\n".join(lines) + "\n"
