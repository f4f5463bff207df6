import numpy as np
import pytest
import torch
from torch import nn

from detector.members.misrobaerta import Architecture, MisRoBaerta, OneStepLSTM, fit_misrobaerta
from detector.members.networks import Schedule, fit_network, seeded

SMALL = Architecture(units=8)


def test_the_papers_network_layer_for_layer():
    network = MisRoBaerta(bart_width=1024, roberta_width=768, classes=10)
    seen = []
    for name, layer in network.named_modules():
        if isinstance(layer, nn.LSTM | nn.Conv1d | nn.MaxPool1d | nn.Linear):
            layer.register_forward_hook(
                lambda _, given, result, name=name: seen.append((name, given[0].shape[1:], result.shape[1:]))
            )
    network(torch.zeros(3, 1024), torch.zeros(3, 768))

    def branch(name, *widths):
        return [
            *((f"{name}.lstms.{number}", (width,), (256,)) for number, width in enumerate(widths)),
            (f"{name}.convolution", (1, 256), (64, 129)),
            (f"{name}.pool", (64, 129), (64, 64)),
        ]

    assert seen == [
        *branch("bart", 1024, 256),
        *branch("roberta", 768),
        *branch("ensemble", 8192),
        ("output", (4096,), (10,)),
    ]
    in_keras, second_bias_of_each_bilstm = 11_079_882, 4 * 1024
    assert sum(each.numel() for each in network.parameters()) == in_keras + second_bias_of_each_bilstm


@pytest.mark.parametrize("bidirectional", [True, False])
def test_one_step_equals_torchs_lstm(bidirectional):
    lstm, values = OneStepLSTM(12, 5, bidirectional=bidirectional), torch.randn(4, 12)
    sequence, _ = nn.LSTM.forward(lstm, values.unsqueeze(0))
    torch.testing.assert_close(lstm(values), sequence[0])


def test_dropout_reaches_the_first_layers_input():
    branch, given = MisRoBaerta(1000, 4, 2, SMALL).bart, []
    branch.lstms[0].register_forward_pre_hook(lambda _, values: given.append(values[0]))
    with seeded(0):
        branch(torch.ones(10, 1000))
    assert (given[0] == 0).float().mean() == pytest.approx(0.2, abs=0.02)


def test_the_smallest_network_of_the_ablation():
    network = MisRoBaerta(
        6, 4, 3, Architecture(32, False, bart_layers=1, roberta_layers=3, ensemble_layers=2)
    )
    assert [len(branch.lstms) for branch in (network.bart, network.roberta, network.ensemble)] == [1, 3, 2]
    assert network(torch.zeros(2, 6), torch.zeros(2, 4)).shape == (2, 3)


@pytest.mark.parametrize("classes", [2, 4])
def test_it_learns_from_both_embeddings_and_a_seed_repeats_the_run(classes):
    random = np.random.default_rng(0)
    labels = np.arange(240) % classes
    bart = random.normal(size=(240, 6)) + 4 * (labels % 2)[:, None]
    roberta = random.normal(size=(240, 5)) + 4 * (labels // 2)[:, None] + 100

    def run(seed, epochs):
        schedule = Schedule(epochs, batch_size=32, learning_rate=3e-3)
        network = fit_misrobaerta(
            bart[:200], roberta[:200], labels[:200], architecture=SMALL, schedule=schedule, seed=seed
        )
        return network.predict_proba(bart[200:], roberta[200:])

    assert (run(0, epochs=12).argmax(axis=1) == labels[200:]).mean() >= 0.95
    assert np.array_equal(run(1, epochs=1), run(1, epochs=1))
    assert not np.array_equal(run(1, epochs=1), run(2, epochs=1))


def test_training_stops_early_and_keeps_the_best_epoch():
    network, validated = nn.Linear(1, 2), []

    def forward(rows):
        if not network.training:
            validated.append(network.bias.detach().clone())
        return network(torch.ones(len(rows), 1))

    # The validation row has the other label, so each epoch is worse than the one before.
    schedule = Schedule(patience=3, learning_rate=0.1)
    fit_network(network, forward, np.array([0, 1]), np.array([0]), np.array([1]), schedule)
    assert len(validated) == 4
    assert torch.equal(network.bias, validated[0])
