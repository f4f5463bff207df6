"""The model card that each model folder carries."""

from scipy.special import expit

from detector.scoring.model import Model

_FALSE_ALARM_RATES = (0.005, 0.01, 0.02, 0.05, 0.1)


def model_card(model: Model, version: str) -> str:
    """Describe a model in Markdown."""
    encoders = [
        f"| {role} | {spec.name} | {spec.revision or ''} | "
        f"{', '.join(map(str, spec.layers)) or 'last'} | {spec.max_tokens} |"
        for role, spec in model.encoders.items()
    ]
    corpora = [
        f"| {name} | {', '.join(f'{label} {count:,}' for label, count in counts.items())} |"
        for name, counts in model.corpora.items()
    ]
    thresholds = [f"| {rate:.1%} | {expit(model.threshold(rate)):.3f} |" for rate in _FALSE_ALARM_RATES]
    lines = [
        f"# {version}",
        "",
        "A newswinnow model. Its score is a priority for review: it says how much a text resembles the",
        "misleading texts below, never that it is false. It is calibrated for a stream that is",
        "half misleading.",
        "",
        f"- Languages: {', '.join(model.scope.languages)}",
        f"- Shortest text, in words after cleaning: {model.scope.min_words}",
        f"- Domains: {', '.join(model.members.committee.domains) if model.members.committee else 'none'}",
        f"- Types: {', '.join(model.types) or 'none'}",
        "",
        "| role | frozen encoder | revision | layers | tokens |",
        "|---|---|---|---|---|",
        *encoders,
        "",
        "| trained on | texts |",
        "|---|---|",
        *corpora,
        "",
        f"The thresholds come from {model.held_out.credible.sum():,} credible texts, each scored by",
        "a model that was not trained on it. Expect more false alarms on texts unlike them.",
        "",
        "| false alarms | flagged above |",
        "|---|---|",
        *thresholds,
    ]
    return "\n".join(lines) + "\n"
