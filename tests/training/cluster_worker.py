"""One of the processes of test_interruption's cluster, on JAX alone. It writes what it saw to report.json."""

import hashlib
import json
import sys
from contextlib import suppress
from pathlib import Path
from unittest import mock

sys.modules.update(dict.fromkeys(("tensorflow", "ai_edge_litert", "orjson", "platformdirs")))

from skeleton_zoo.datasets.batching.batches import Batches  # noqa: E402
from skeleton_zoo.training.fitting import RequireFinite  # noqa: E402
from skeleton_zoo.training.train import train  # noqa: E402

name, data, options = sys.argv[1:]


def weights_after(run):
    model = train(name, data, run=run, output=f"{run}_weights", **json.loads(options)).model
    return hashlib.sha256(b"".join(array.tobytes() for array in model.get_weights())).hexdigest()


def interrupt_the_second_epoch(self, batch, logs=None):
    self.steps = getattr(self, "steps", 0) + 1
    if self.steps == 6:
        raise KeyboardInterrupt


with mock.patch.object(Batches, "_sample", autospec=True, side_effect=Batches._sample) as sample:
    report = {"alone": weights_after("alone")}
report["clips"] = [int(clip) for call in sample.call_args_list[:4] for clip in call.args[1]]

with mock.patch.object(RequireFinite, "on_train_batch_end", interrupt_the_second_epoch), suppress(KeyboardInterrupt):
    weights_after("resumed")
with mock.patch.object(Batches, "_sample", autospec=True, side_effect=Batches._sample) as sample:
    report["resumed"] = weights_after("resumed")
report["steps_after_resuming"] = sample.call_count

try:
    weights_after("alone")
except (ValueError, OSError) as error:
    report["refusal"] = str(error)
Path("report.json").write_text(json.dumps(report))
