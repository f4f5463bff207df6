"""The detector beside other ways of running its encoders, on a stream that is 95% credible.

    python -m benchmarks.detector_speed CORPORA [--model DIR] [--device cuda]

Needs the `benchmarks` extra. The peers only encode; the detector's time includes cleaning, its heads and the
reasons. On a CPU, everything gets one thread and is timed in CPU-seconds.
"""

import argparse
import os
import random
import resource
import statistics
import tempfile
import time
from functools import partial
from pathlib import Path
from unittest.mock import patch

import torch
import transformers

from detector import Detector
from detector.encoders.checkpoints import locate
from detector.scoring.folder import load_model
from detector.scoring.model import Model
from detector.shipped import SHIPPED
from detector.text.cleaning import clean
from detector.training.recipe.articles import records

GPU_WARM_UP = 256  # enough to meet each shape of batch, and to start the cleaners


class MeanPooled(torch.nn.Module):
    """An encoder by plain transformers, cut to the layers that the detector reads."""

    def __init__(self, spec):
        super().__init__()
        config = transformers.AutoConfig.from_pretrained(locate(spec))
        config.update({"num_hidden_layers": max(spec.layers)})
        model = transformers.AutoModel.from_pretrained(locate(spec), config=config, dtype=torch.float32)
        self.model = model.get_encoder() if config.is_encoder_decoder else model
        self.eval()

    def forward(self, ids):
        return self.model(input_ids=ids).last_hidden_state.mean(1)


def seconds_each(run, texts, clock=time.process_time, warm_up=2):
    # The same words backwards are the same language, and no reprint.
    run([" ".join(text.split()[::-1]) for text in texts[:warm_up]])
    start = clock()
    run(texts)
    return (clock() - start) / len(texts)


def onnx_runtime_int8(spec, folder):
    """Return the encoder in the fastest runtime, as a function of one text's token ids."""
    import onnxruntime
    from onnxruntime.quantization import quantize_dynamic

    exported, quantised = folder / "float32.onnx", folder / "int8.onnx"
    example, axes = (torch.randint(5, 1000, (1, 64)),), {"ids": [1]}
    torch.onnx.export(
        MeanPooled(spec), example, exported, input_names=["ids"], dynamic_axes=axes, dynamo=False
    )
    quantize_dynamic(exported, quantised)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(quantised, options)
    return lambda ids: session.run(None, {"ids": ids.numpy()})


def on_cpu(folder, texts):
    torch.set_num_threads(1)
    detector = Detector.load(folder, device="cpu")
    ours = seconds_each(detector.score, texts)
    reached = statistics.mean("misrobaerta" in verdict.stages for verdict in detector.score(texts))
    print(f"detector: {1 / ours:.2f} texts a CPU-second; {reached:.0%} reach the second stage")
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.2f} GiB")
    print(f"a reprint: {1000 * seconds_each(detector.score, texts):.0f} ms")
    with patch.object(Model, "gate", lambda model, threshold: float("inf")):  # No text passes this gate.
        first = seconds_each(Detector.load(folder, device="cpu").score, texts)
    print(f"first stage alone: {1 / first:.2f} texts a CPU-second", flush=True)

    peer, cleaned = {}, [clean(text) for text in texts]
    for role, spec in load_model(folder).encoders.items():
        tokenizer = transformers.AutoTokenizer.from_pretrained(locate(spec))
        settings = {"truncation": True, "max_length": spec.max_tokens, "return_tensors": "pt"}
        with tempfile.TemporaryDirectory() as scratch, torch.no_grad():
            forward = onnx_runtime_int8(spec, Path(scratch))

        def run(texts, forward=forward, tokenizer=tokenizer, settings=settings):
            return [forward(tokenizer(text, **settings).input_ids) for text in texts]

        peer[role] = seconds_each(run, cleaned)
    total, alone = sum(peer.values()), peer["committee"]
    print(
        f"ONNX Runtime int8: {1 / total:.2f} texts a CPU-second; the detector's lead is {total / ours:.2f}x"
    )
    print(f"on DistilBERT alone: {1 / alone:.2f}; the first stage's lead is {alone / first:.2f}x")


def on_gpu(folder, texts, device):
    """Time whole verdicts against the peer's embeddings, by the wall clock."""
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer import modules

    cleaned, theirs = [clean(text) for text in texts], 0
    for spec in load_model(folder).encoders.values():
        transformer = modules.Transformer(str(locate(spec)), max_seq_length=spec.max_tokens)
        pooling = modules.Pooling(transformer.get_embedding_dimension())
        peer = SentenceTransformer(modules=[transformer, pooling], device=device).half()
        theirs += seconds_each(partial(peer.encode, batch_size=128), cleaned, time.perf_counter, GPU_WARM_UP)
    print(f"sentence-transformers, half precision, whole checkpoints: {1 / theirs:.0f} texts a second")
    for name, every_stage in {"cascade": False, "every stage": True}.items():
        detector = Detector.load(folder, device=device, every_stage=every_stage, cleaners=os.cpu_count() // 2)
        ours = seconds_each(detector.score, texts, time.perf_counter, GPU_WARM_UP)
        print(f"{name}: {1 / ours:.0f} verdicts a second, {theirs / ours:.1f}x")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--model", type=Path, default=SHIPPED)
    parser.add_argument("--fold", type=int, help="take the stream from this fold, which --model has not seen")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--texts", type=int, default=200)
    arguments = parser.parse_args()
    os.environ["TOKENIZERS_PARALLELISM"] = str(arguments.device != "cpu")
    rows = [row for row in records(arguments.corpora, "openweb") if arguments.fold in (None, row["fold"])]
    shuffler, texts = random.Random(0), []
    for label, share in {"credible": 0.95, "misleading": 0.05}.items():
        own = [row["text"] for row in rows if row["label"] == label]
        texts += shuffler.sample(own, round(share * arguments.texts))
    shuffler.shuffle(texts)
    if arguments.device == "cpu":
        on_cpu(arguments.model, texts)
    else:
        on_gpu(arguments.model, texts, arguments.device)


if __name__ == "__main__":
    main()
