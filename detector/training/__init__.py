"""From labelled corpora to a model folder: the papers' models, and domains added to a trained one.
`recipe` builds the shipped models.
"""

from detector.training.extension import add_domain
from detector.training.published import train_committee, train_misrobaerta

__all__ = ["add_domain", "train_committee", "train_misrobaerta"]
