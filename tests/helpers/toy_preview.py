"""`serve` around a build that a test can steer, run in the folder of that test.

Its page holds each file that watch.txt names, and the tip of each folder that it names.
"""

import subprocess
import sys
from pathlib import Path

from support import write_files

from encyclopedia.errors import EncyclopediaError
from encyclopedia.site.preview import Preview, serve

STEERING = Path("watch.txt")


def state(path):
    if not path.is_dir():
        return path.read_text(encoding="utf-8") if path.exists() else "absent"
    subprocess.run(["git", "-C", path, "status"], capture_output=True)
    tip = subprocess.run(["git", "-C", path, "rev-parse", "HEAD"], capture_output=True, text=True)
    return tip.stdout + " ".join(state(file) for file in sorted(path.rglob("*.md")))


def build(out):
    watch = [Path(name) for name in STEERING.read_text(encoding="utf-8").split()]
    text = " ".join(map(state, watch))
    print("build", flush=True)
    if "crash" in text:
        raise RuntimeError("the toy broke")
    for path in watch:
        # An author who saves just after the build has read the file.
        if path.is_file() and state(path).startswith("save again:"):
            path.write_text(state(path).removeprefix("save again:").upper(), encoding="utf-8")
    pages = {"index.html": f"<body>{text}</body>", "404.html": "Lost", "sub/a b.js": "1"}
    write_files(out, {**pages, ".manifest": "hidden", "../beside.txt": "outside"})
    write_files(Path("cache"), {"entry": text})
    return Preview((), True, (STEERING, *watch), (Path("cache"),))


if __name__ == "__main__":
    try:
        serve(build, int(sys.argv[1]), lambda address: print(address, flush=True))
    except EncyclopediaError as error:
        sys.exit(str(error))
