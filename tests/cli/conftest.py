"""Runs the built program as a user would. $TROTH names it; the default is build/troth."""
import json
import os
import pathlib
import re
import resource
import socket
import subprocess
import tempfile
import time

import pytest

ROOT = pathlib.Path(__file__).resolve().parents[2]
BINARY = pathlib.Path(os.environ.get('TROTH', ROOT / 'build' / 'troth')).resolve()
IS_SANITIZED = bool(re.search(rb'__[at]san_init', BINARY.read_bytes()))


class Troth:
    """The program, run in a scratch folder."""

    root = ROOT
    binary = BINARY

    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *words, **options):
        options.setdefault('timeout', 2400 if IS_SANITIZED else 300)
        return subprocess.run([BINARY, *map(str, words)], cwd=self.folder, capture_output=True, text=True, **options)

    def json(self, command, *words, **options):
        done = self(command, '--json', *words, **options)
        assert done.stdout, done.stderr
        return json.loads(done.stdout)

    def fate(self, file, action, change, *words, **options):
        """The verdict on one mutant, with no time spent on the others."""
        changes = [m['change'] for m in self.json('mutate', file, '--action', action, '--timeout', 0.001)['mutants']]
        shard = f'{changes.index(change) + 1}/{len(changes)}'
        return self.json('mutate', file, '--action', action, '--shard', shard, *words, **options)['mutants'][0]['verdict']

    def capped(self, megabytes):
        """A `preexec_fn` that caps memory, unless the program has a sanitizer, whose own would not fit."""
        if IS_SANITIZED:
            return None
        return lambda: resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 20, megabytes << 20))

    def write(self, name, text):
        file = self.folder / name
        file.write_bytes(text if isinstance(text, bytes) else text.encode())
        return file


@pytest.fixture
def troth(tmp_path):
    return Troth(tmp_path)


@pytest.fixture
def redis_socket():
    """A Redis server of the test's own."""
    # Not pytest's own folder, whose name may be too long for a socket.
    with tempfile.TemporaryDirectory() as folder:
        path = f'{folder}/redis'
        command = ['redis-server', '--port', '0', '--unixsocket', path, '--save', '', '--dir', folder]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as server:
            try:
                while server.poll() is None:
                    with socket.socket(socket.AF_UNIX) as probe:
                        if probe.connect_ex(path) == 0:
                            break
                    time.sleep(0.01)
                yield path
            finally:
                server.terminate()
