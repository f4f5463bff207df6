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
import sys
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

import torch
import transformers

from detector import Detector
from detector.encoders import Encoder
from detector.encoders.checkpoints import locate
from detector.scoring.folder import load_model
from detector.scoring.model import Model
from detector.shipped import SHIPPED
from detector.text.cleaning import clean
from detector.training.recipe.articles import records

SLOW_PEER_TEXTS = 20


class MeanPooled(torch.nn.Module):
    """An encoder by plain transformers, `whole` or cut to the layers that the detector reads."""

    def __init__(self, spec, whole=False):
        super().__init__()
        depth = {} if whole else {"num_hidden_layers": max(spec.layers)}
        config = transformers.AutoConfig.from_pretrained(locate(spec))
        config.update(depth)
        model = transformers.AutoModel.from_pretrained(locate(spec), config=config, dtype=torch.float32)
        self.model = model.get_encoder() if config.is_encoder_decoder and not whole else model
        self.eval()

    def forward(self, ids):
        return self.model(input_ids=ids).last_hidden_state.mean(1)


def seconds_each(run, texts, clock=time.process_time):
    run([text[::-1] for text in texts[:2]])
    start = clock()
    run(texts)
    return (clock() - start) / len(texts)


def runtimes(spec, folder):
    """Yield each peer's name, its function of one text's token ids, and how many texts it is timed on."""
    sys.modules["openvino_telemetry"] = None  # OpenVINO then falls back to a stub that reports nothing.
    import onnxruntime
    import openvino
    from onnxruntime.quantization import quantize_dynamic

    yield "transformers float32, whole checkpoints", MeanPooled(spec, whole=True), SLOW_PEER_TEXTS
    yield "transformers float32", (model := MeanPooled(spec)), SLOW_PEER_TEXTS
    exported, quantised = folder / "float32.onnx", folder / "int8.onnx"
    example = (torch.randint(5, 1000, (1, 64)),)
    torch.onnx.export(model, example, exported, input_names=["ids"], dynamic_axes={"ids": [1]}, dynamo=False)
    quantize_dynamic(exported, quantised)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(quantised, options)
    yield "ONNX Runtime int8", lambda ids: session.run(None, {"ids": ids.numpy()}), None
    settings = {"INFERENCE_NUM_THREADS": 1, "INFERENCE_PRECISION_HINT": "bf16", "ENABLE_CPU_PINNING": False}
    compiled = openvino.Core().compile_model(exported, "CPU", settings)
    yield "OpenVINO bfloat16", lambda ids: compiled(ids.numpy()), None


def on_cpu(folder, texts):
    torch.set_num_threads(1)
    detector = Detector.load(folder, device="cpu")
    ours = seconds_each(detector.score, texts)
    reached = statistics.mean("misrobaerta" in verdict.stages for verdict in detector.score(texts))
    print(f"detector: {1 / ours:.2f} texts a CPU-second; {reached:.0%} reach the second stage")
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.2f} GiB")
    print(f"a reprint: {1000 * seconds_each(detector.score, texts):.0f} ms")
    thorough = Detector.load(folder, device="cpu", every_stage=True)
    short = [" ".join(text.split()[:100]) for text in texts[:20]]
    each = seconds_each(lambda texts: [thorough.score([text]) for text in texts], short)
    print(f"100 words through every stage: {1000 * each:.0f} ms")
    with patch.object(Model, "gate", lambda model, threshold: float("inf")):  # No text passes this gate.
        first = seconds_each(Detector.load(folder, device="cpu").score, texts)
    print(f"first stage alone: {1 / first:.2f} texts a CPU-second", flush=True)

    peers, cleaned = {}, [clean(text) for text in texts]
    for role, spec in load_model(folder).encoders.items():
        tokenizer = transformers.AutoTokenizer.from_pretrained(locate(spec))
        settings = {"truncation": True, "max_length": spec.max_tokens, "return_tensors": "pt"}
        with tempfile.TemporaryDirectory() as scratch, torch.no_grad():
            for name, forward, count in runtimes(spec, Path(scratch)):

                def run(texts, forward=forward, tokenizer=tokenizer, settings=settings):
                    return [forward(tokenizer(text, **settings).input_ids) for text in texts]

                peers.setdefault(name, {})[role] = seconds_each(run, cleaned[:count])
    print("\n| peer | texts a CPU-second | the detector's lead | DistilBERT alone | the first stage's lead |")
    print("|---|---|---|---|---|")
    for name, seconds in peers.items():
        total, alone = sum(seconds.values()), seconds["committee"]
        print(f"| {name} | {1 / total:.2f} | {total / ours:.1f}x | {1 / alone:.2f} | {alone / first:.2f}x |")


def on_gpu(folder, texts, device):
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer import modules

    cleaned, ours, theirs = [clean(text) for text in texts], 0, 0
    for spec in load_model(folder).encoders.values():
        encoder = Encoder(spec, device=device)
        ours += seconds_each(encoder.encode, cleaned, time.perf_counter)
        transformer = modules.Transformer(str(encoder.folder), max_seq_length=spec.max_tokens)
        pooling = modules.Pooling(transformer.get_embedding_dimension())
        peer = SentenceTransformer(modules=[transformer, pooling], device=device).half()
        theirs += seconds_each(peer.encode, cleaned, time.perf_counter)
    print(
        f"encoders: {1 / ours:.0f} texts a second; sentence-transformers, whole checkpoints: {1 / theirs:.0f}"
    )
    detector = Detector.load(folder, device=device, every_stage=True)
    print(f"verdicts through every stage: {1 / seconds_each(detector.score, texts, time.perf_counter):.0f}")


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
