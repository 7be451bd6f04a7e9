"""Reads uploads, in a process of its own."""

import json
from typing import Any

from behaviour.jobs.child import INPUTS, OUTPUTS, Tell, serve
from tracks import ReadOptions
from tracks.importing import find_layout
from tracks.reading.files import SourceFile


def read(request: dict[str, Any], tell: Tell) -> None:
    files = [SourceFile(name, (INPUTS / key).read_bytes()) for key, name in request["files"]]
    layout = find_layout(files, ReadOptions(**request["options"]))
    # Told early, so that the columns can be corrected if reading them fails.
    tell({"preview": layout.preview()})
    dataset = layout.to_dataset()
    dataset.save(OUTPUTS / "dataset")
    (OUTPUTS / "summary.json").write_text(json.dumps(dataset.summary()))


if __name__ == "__main__":
    serve(read)
