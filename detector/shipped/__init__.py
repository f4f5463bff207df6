"""The models that come with the package: the default one here, with `multilingual/` and `large/` inside it.
Nothing here imports torch.
"""

from pathlib import Path

SHIPPED = Path(__file__).parent
LARGE = SHIPPED / "large"


def model_folder(chosen: Path) -> Path:
    """Return the folder that a user means: `large` is the package's, unless a model of theirs is so named."""
    return LARGE if chosen == Path(LARGE.name) and not (chosen / "manifest.json").exists() else chosen
