"""Runs a bash script on a terminal of 80 columns, and prints what appears there.

Usage: python3 terminal.py SCRIPT [PATTERN]
With PATTERN, it types Ctrl-C as soon as some file matches it. It exits as a shell would report the
script's end. The variable KEYS may name a file of lines to type, with | between them. Each is typed
once a line editor has started to read.
"""

import glob
import os
import pty
import select
import signal
import sys
import time
from pathlib import Path

script, *pattern = sys.argv[1:]
keys = Path(os.environ["KEYS"]).read_bytes().split(b"|") if "KEYS" in os.environ else []
pid, terminal = pty.fork()
if pid == 0:
    for inherited in [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT]:
        signal.signal(inherited, signal.SIG_DFL)
    os.environ["TERM"] = "xterm"
    os.execvp("bash", ["bash", "-c", f"stty cols 80 rows 24; {script}"])

deadline = time.monotonic() + 60
while time.monotonic() < deadline:
    if pattern and glob.glob(pattern[0]):
        os.write(terminal, b"\x03")
        pattern = []
    if select.select([terminal], [], [], 0.005)[0]:
        try:
            shown = os.read(terminal, 4096)
        except OSError:
            break
        if not shown:
            break
        # The editor turns bracketed paste on.
        if keys and b"\x1b[?2004h" in shown:
            os.write(terminal, keys.pop(0))
        sys.stdout.buffer.write(shown.replace(b"\r\n", b"\n"))
else:
    os.killpg(pid, signal.SIGKILL)
code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
sys.exit(code if code >= 0 else 128 - code)
