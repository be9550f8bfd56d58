"""`vet` and `mock`."""
import json
import pathlib
import subprocess
import sys

import pytest

CLIENT = '''
import json, os, pathlib, socket, sys
connection = socket.socket(socket.AF_UNIX)
connection.connect(os.environ['TROTH_SOCKET'])
stream = connection.makefile('rw')
def call(action, **args):
    print(json.dumps({'action': action, 'args': args}), file=stream, flush=True)
    return next(iter(json.loads(stream.readline()).get('results', {}).values()), None)
'''
IDS = 'var ids: set<int> = {}\naction create() -> (id: int) { demon id where id not in ids; ids := ids | {id} }'
REPLICA = '''
var primary: 0..2 = 0
var replica: 0..2 = 0
fair internal copy() { require replica != primary; replica := primary }
action write(value: 0..2) { primary := value }
action read() -> (value: 0..2) { return replica }
'''
LONG = 'var xs: seq<bool>\n'
TWO_JOBS = "call('submit', job=1); call('submit', job=2); "


def vet(troth, body, contract=None, *options):
    file = troth.write('c.troth', contract) if contract else troth.root / 'contracts/queue.troth'
    return troth.json('vet', file, '--runs', 12, *options, '--', sys.executable, '-S', troth.write('t.py', CLIENT + body))


@pytest.mark.parametrize('body, contract, verdict', [
    (TWO_JOBS + "assert call('take') + call('take') == 3", None, 'correct'),
    (TWO_JOBS + "assert call('take') == 2", None, 'overspecified'),
    (TWO_JOBS + "assert call('take') == 3", None, 'wrong'),
    (TWO_JOBS + "call('take'); call('submit', job=2)", None, 'illegal'),
    ("call('submit', job=10)", None, 'illegal'),
    ('pass', None, 'vacuous'),
    (TWO_JOBS + "mark = pathlib.Path('mark'); first = not mark.exists(); mark.touch(); sys.exit(first)", None, 'flaky'),
    ("assert call('roll')", LONG + 'action roll() -> (ok: bool) { ok := len(xs) != 400 }', 'bounded'),
    ("call('roll')", LONG + 'action roll() { require len(xs) != 400 }', 'bounded'),
    ("assert call('create') != call('create')", IDS, 'bounded'),
    ("assert [call('create'), call('create')] == [1, 2]", IDS, 'overspecified'),
    ("call('write', value=1); assert call('read') == 1", REPLICA, 'overspecified'),
    ("call('write', value=1); assert any(call('read') == 1 for _ in range(5))", REPLICA, 'overspecified'),
    ("call('write', value=1)\nwhile call('read') != 1: pass", REPLICA, 'bounded'),
])
def test_verdicts(troth, body, contract, verdict):
    assert vet(troth, body, contract)['verdict'] == verdict


def test_correct_means_that_every_path_was_tried(troth):
    assert vet(troth, TWO_JOBS + "call('submit', job=3); call('take'); call('take')")['runs'] == 6


def test_a_program_that_never_ends_does_not_pass(troth):
    report = vet(troth, TWO_JOBS + "call('take'); stream.readline()", None, '--run-timeout', 0.3)
    assert report['verdict'] in ('wrong', 'unknown')


def test_the_socket_is_private_and_is_removed(troth):
    body = "folder = pathlib.Path(os.environ['TROTH_SOCKET']).parent; call('submit', job=1)\n" \
           "pathlib.Path('seen').write_text(f'{folder} {folder.stat().st_mode & 0o777:o}')"
    assert vet(troth, body)['verdict'] == 'correct'
    folder, mode = (troth.folder / 'seen').read_text().split()
    assert mode == '700' and not pathlib.Path(folder).exists()


def check_suite(troth, command, only_the_sound_tests):
    contract = troth.root / 'contracts/queue.troth'
    assert subprocess.run(command, cwd=troth.folder, capture_output=True).returncode == 0
    report = troth.json('vet', contract, '--', *command)
    assert report['verdict'] == 'overspecified'
    assert (report['witness'][-1]['call'], report['witness'][-1]['results']) == ('take()', '2')
    assert troth.json('vet', contract, '--', *command, *only_the_sound_tests)['verdict'] == 'correct'


def test_a_pytest_suite(troth):
    suite = troth.root / 'contracts/queue/test_queue.py'
    check_suite(troth, [sys.executable, '-B', '-m', 'pytest', '-q', '-p', 'no:cacheprovider', suite], ['-k', 'not order'])


def test_a_catch2_suite(troth):
    assert troth('adapter', troth.root / 'contracts/queue.troth', '-o', 'glue.cpp').returncode == 0
    catch = subprocess.run(['pkg-config', '--libs', 'catch2-with-main'], capture_output=True, text=True).stdout.split()
    source = troth.root / 'contracts/queue/queue_suite.cpp'
    subprocess.run(['c++', '-std=c++17', '-I.', '-DCATCH_CONFIG_MAIN', source, '-o', 'suite', *catch], cwd=troth.folder, check=True)
    check_suite(troth, ['./suite'], ['every job comes out'])


def ask_mock(troth, contract, requests, seed=0):
    done = troth('mock', contract, '--seed', seed, input=''.join(json.dumps(request) + '\n' for request in requests))
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_the_mock_uses_its_freedom_and_repeats_itself(troth):
    contract = troth.write('ids.troth', IDS)
    requests = [{'action': 'create', 'args': {}}] * 200
    ids = [reply['results']['id'] for reply in ask_mock(troth, contract, requests)]
    assert len(set(ids)) == 200 and min(ids) < 0 and max(ids) > 2**32
    assert ask_mock(troth, contract, requests, 1) == ask_mock(troth, contract, requests, 1) != ask_mock(troth, contract, requests, 2)


def test_the_mock_names_a_broken_require_and_goes_on(troth):
    requests = [{'action': 'take', 'args': {}}, 'nonsense', {'action': 'submit', 'args': {'job': 4}}]
    illegal, nonsense, fine = ask_mock(troth, troth.root / 'contracts/queue.troth', requests)
    assert 'require len(jobs) > 0' in illegal['error'] and 'error' in nonsense
    assert fine == {'results': {'status': 'Ok'}}
