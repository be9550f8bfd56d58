"""`run` on real processes: sound ones, faulty ones, and ones that misbehave."""
import os
import signal
import subprocess
import sys
import time

import pytest

COUNTER = '''
var n: nat = 0
action add(k: 1..5) -> (total: nat) { require n < 1000; n := n + k; return n }
'''
ADAPTER = '''
import json, os, subprocess, sys, time
for line in sys.stdin:
    request = json.loads(line)
    if request.get('reset'):
        n, reply = 0, {'results': {}}
    else:
        before, n = n, n + request['args']['k']
        reply = {'results': {'total': n}}
        %s
    print(json.dumps(reply), flush=True)
'''


def counter(troth, twist='pass', contract=COUNTER):
    return troth.write('c.troth', contract), '--', sys.executable, '-S', troth.write('a.py', ADAPTER % twist)


def seeded(troth, system, variant):
    folder = troth.root / 'bench/systems'
    return folder / f'{system}.troth', '--calls', 2000, '--', sys.executable, '-B', folder / 'serve.py', system, variant


def is_running(pid):
    state = subprocess.run(['ps', '-o', 'stat=', '-p', pid], capture_output=True, text=True).stdout.strip()
    return bool(state) and not state.startswith('Z')


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize('system, variant', [('bank', 'random_ids'), ('jobs', 'any_order'), ('scores', 'unstable_sort')])
def test_freedom_raises_no_alarm(troth, system, variant):
    report = troth.json('run', *seeded(troth, system, variant))
    assert (report['verdict'], report['calls']) == ('pass', 2000)


@pytest.mark.parametrize('system, fault, steps', [
    ('cache', 'seventeenth_eviction', 26), ('limiter', 'ban_too_long', 11), ('bank', 'balance_wraps', 4),
    ('jobs', 'one_attempt_too_many', 7), ('limiter', 'elapsed_time_wraps', 3),
    ('bank', 'overdrawn_keep_their_spent', 6), ('bank', 'refusal_counts_as_spent', 4), ('scores', 'longest_motto_is_cut', 2),
])
def test_a_fault_is_found_shrunk_and_saved_as_a_correct_test(troth, system, fault, steps):
    contract, *rest = seeded(troth, system, fault)
    report = troth.json('run', contract, '-o', 'found.troth', *rest)
    assert (report['verdict'], report['steps']) == ('fail', steps)
    name = report['scenario'].split('"')[1]
    assert troth.json('check', 'found.troth', '--only', name)['results'][0]['verdict'] == 'correct'
    assert troth.json('run', 'found.troth', *rest)['tests'][0]['status'] == 'failed'


@pytest.mark.parametrize('twist, said', [
    ("if n > 7: print('last words', file=sys.stderr); os.abort()", 'was killed by signal 6'),
    ('if n > 7: time.sleep(600)', 'no reply came within 2 s'),
    ("while n > 7: print('noise' * 1000)", 'floods its output'),
    ("if n > 7: reply = {'results': {'total': 'eight'}}", 'the result total'),
    ("if n > 7: reply = {'error': 'out of luck'}", 'out of luck'),
])
def test_a_misbehaving_system_gets_a_clear_finding(troth, twist, said):
    report = troth.json('run', '--call-timeout', 2, *counter(troth, twist))
    assert (report['verdict'], report['steps']) == ('fail', 2)
    assert said in report['finding']['message']
    assert ('last words' in report['finding']['output']) == ('last words' in twist)


def test_other_output_is_passed_on_harmlessly(troth):
    done = troth('run', '--calls', 20, *counter(troth, r"print('debug\x1b[2J')"))
    assert done.returncode == 0 and 'debug' in done.stderr and '\x1b' not in done.stderr


def test_ctrl_c_leaves_no_process_and_no_verdict(troth):
    twist = "open('part', 'w').write(str(subprocess.Popen(['sleep', '600']).pid)); os.rename('part', 'pid'); time.sleep(600)"
    with subprocess.Popen([troth.binary, 'run', '--call-timeout', '600', *counter(troth, twist)], cwd=troth.folder, stdout=subprocess.DEVNULL) as run:
        wait_for((troth.folder / 'pid').exists)
        os.kill(run.pid, signal.SIGINT)
    assert run.returncode not in (0, 1)
    wait_for(lambda: not is_running((troth.folder / 'pid').read_text()))


def test_a_require_is_broken_only_with_invalid(troth):
    command = counter(troth, 'assert before < 12', COUNTER.replace('1000', '12'))
    assert troth.json('run', '--calls', 500, *command)['verdict'] == 'pass'
    report = troth.json('run', '--calls', 500, '--invalid', *command)
    assert (report['verdict'], report['steps']) == ('fail', 4)


def test_tests_with_findings_are_skipped_and_laws_are_played(troth):
    extra = 'test "right" { add(2) -> 2 } test "wrong" { add(2) -> 3 } test "later" { given n == 4; add(1) -> 5 }\n' \
            'law "order" { any a in 1..5, b in 1..5 where n < 900; add(a); add(b) } equals { add(b); add(a) }'
    report = troth.json('run', '--calls', 500, *counter(troth, contract=COUNTER + extra))
    assert report['verdict'] == 'pass'
    assert [test['status'] for test in report['tests']] == ['passed', 'skipped', 'skipped', 'passed']


def test_eventually_polls_until_its_patience_ends(troth):
    contract = '''
        var n: 0..5 = 0
        fair internal finish() { require n == 0; n := 5 }
        action add(k: 1..5) -> (total: nat) { return n }
        test "it finishes" { eventually add(1) -> 5 }'''
    slow = counter(troth, "reply['results']['total'] = 5 if n > 6 else 0", contract)
    assert troth.json('run', '--calls', 100, *slow)['verdict'] == 'pass'
    report = troth.json('run', '--patience', 0.2, *counter(troth, "reply['results']['total'] = 0", contract))
    assert report['verdict'] == 'fail' and 'still answered 0' in report['finding']['message']


def test_a_leaf_that_never_ran_is_a_finding_on_request(troth):
    command = counter(troth, contract=COUNTER.replace('n := n + k;', 'if n > 990 { n := k + n } else { n := n + k }'))
    assert troth('run', '--calls', 20, *command).returncode == 0
    assert '1 leaf never ran' in troth('run', '--calls', 20, '--require-cover', *command).stdout


def test_shards_together_make_the_calls_of_one_run(troth):
    def calls(*shard):
        command = counter(troth, "os.write(3, line.encode())")
        script = f'exec {" ".join(map(str, command[2:]))} 3>>log'
        (troth.folder / 'log').write_text('')
        assert troth('run', command[0], '--calls', 10_200, *shard, '--', 'sh', '-c', script).returncode == 0
        return (troth.folder / 'log').read_text()

    assert calls('--shard', '1/2') + calls('--shard', '2/2') == calls()


def test_a_missing_program_is_bad_input(troth):
    done = troth('run', troth.write('c.troth', COUNTER), '--', 'no-such-adapter')
    assert done.returncode == 2 and 'no-such-adapter' in done.stderr


def test_a_false_law_is_not_passed(troth):
    troth.write('c.troth', 'var x: 0..3 = 0\naction inc() { x := min(x + 1, 3) }\nlaw "idle" { inc() } equals { skip }\n')
    done = troth('run', 'c.troth', '--calls', 20, '--', troth.binary, 'mock', 'c.troth')
    assert 'it fails, as troth check shows' in done.stdout


@pytest.mark.parametrize('condition, verdict', [('len(hidden) >= 0', 'fail'), ('len(hidden) != 400', 'unknown')])
def test_a_system_is_blamed_only_after_calls_that_were_legal_for_every_size(troth, condition, verdict):
    contract = f'''
        var hidden: seq<int>
        var n: nat = 0
        action add(k: 1..5) -> (total: nat) {{ require n > 0 or {condition}; n := n + k; return n }}'''
    system = counter(troth, "if before > 0: reply = {'results': {'total': 0}}", contract)
    assert troth.json('run', '--calls', 4, *system)['verdict'] == verdict


def test_calls_that_are_legal_in_only_some_first_states_are_never_made(troth):
    contract = troth.write('c.troth', '''
        var hidden: 0..3
        action poke(k: 1..2) { require hidden > 0 }
        action peek() -> (n: 0..3) { require hidden < 3; demon n; if n > 1 { hidden := 1 } }''')
    report = troth.json('run', contract, '--calls', 100, '--', troth.binary, 'mock', contract)
    assert (report['verdict'], report['calls']) == ('unknown', 0)


def test_an_input_that_is_drawn_from_the_state_may_have_to_be_new(troth):
    contract = troth.write('c.troth', '''
        var open: set<int> = {1}
        action add(id: int) { require id not in open; open := open | {id} }
        plan add { draw id from open }''')
    assert troth.json('run', contract, '--calls', 300, '--', troth.binary, 'mock', contract)['verdict'] == 'pass'
