"""A running preview server, and a way to wait for what it does."""

import http.client
import re
import subprocess
import time
from contextlib import closing, contextmanager

from support import CHECKOUT, ENVIRONMENT


def eventually(condition):
    deadline = time.monotonic() + 30
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.02)
    return result


class Running:
    def __init__(self, process, log):
        self.process, self.log = process, log
        self.port = int(eventually(self._announced)[1])
        self.address = f"http://127.0.0.1:{self.port}/"

    def _announced(self):
        said = self.log.read_text(encoding="utf-8")
        assert self.process.poll() is None, said
        return re.search(r"http://127\.0\.0\.1:(\d+)/", said)

    def get(self, path, method="GET", **headers):
        """The reply, with its body as `text`."""
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=30)) as connection:
            connection.request(method, path, headers=headers)
            reply = connection.getresponse()
            reply.text = reply.read().decode()
        return reply

    def shows(self, words, path="/"):
        return eventually(lambda: words in self.get(path).text)


@contextmanager
def running(command, cwd, **env):
    """Its messages go to a file in `cwd`, as they would under nohup. It must end cleanly."""
    log = cwd / "serve.out"
    with log.open("wb") as output:
        process = subprocess.Popen(
            list(map(str, command)),
            cwd=cwd,
            env={**ENVIRONMENT, "PYTHONPATH": str(CHECKOUT), **env},
            stdout=output,
            stderr=output,
        )
    try:
        yield Running(process, log)
        process.terminate()
        assert process.wait(30) == 0
        assert "Traceback" not in log.read_text(encoding="utf-8")
    finally:
        process.kill()
        process.wait()
