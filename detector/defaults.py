"""The defaults of training and evaluation, without torch, so that the command line can show them."""

DISTILBERT = "distilbert/distilbert-base-uncased"
ROBERTA = "FacebookAI/roberta-base"
BART = "facebook/bart-base"
BERT = "google-bert/bert-base-uncased"  # for FakeBERT
MAX_TOKENS = 512

SMALLEST_CLASS = 5
ROUNDS = 10
FINE_TUNE_EPOCHS = 10
