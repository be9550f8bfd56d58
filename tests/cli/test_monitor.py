"""`troth monitor` on logs, tables and traces."""
import json
import os
import random
import subprocess

import pytest

from conftest import ROOT

POOL = ROOT / 'contracts/logs/pool.troth'
REGISTER = ROOT / 'contracts/logs/register.troth'
TRACES = ROOT / 'tests/cli/traces'
STORE = '''
var data: map<string, int> = {}
action put(key: string, value: int) { data[key] := value }
action get(key: string) -> (value: option<int>) { value := if key in data then some(data[key]) else none }
action clear() { data := {} }
'''


def call(action, args=None, results=None, **more):
    return {'action': action, 'args': args or {}, 'results': results or {}, **more}


def put(ticket, size):
    return call('put', {'ticket': ticket}, {'size': size})


def take(ticket):
    return call('take', results={'ticket': ticket})


def lines(*entries):
    return ''.join(json.dumps(entry) + '\n' for entry in entries)


def judge(troth, contract, log, *options, name='log.jsonl'):
    report = troth.json('monitor', contract, troth.write(name, log), *options)
    if 'errors' in report:
        return report['errors'][0]['line'], report['errors'][0]['message']
    return report['verdict'], report['line']


def test_any_allowed_answer_conforms(troth):
    log = troth.write('a.jsonl', lines(put(1, 1), put(2**70, 2), take(2**70), {'reset': True}, put(1, 1)))
    done = troth('monitor', POOL, log.name)
    assert (done.returncode, done.stdout) == (0, 'conforms: a.jsonl, 4 calls\n')


def test_a_violation_shows_the_line_the_clause_and_what_was_allowed(troth):
    done = troth('monitor', POOL, troth.write('a.jsonl', lines(put(1, 1), put(2, 2), take(3), take(1))).name)
    assert done.returncode == 1
    for part in ('violates', 'a.jsonl:3', 'ticket in waiting', 'waiting = {1, 2}', '1 or 2'):
        assert part in done.stdout


@pytest.mark.parametrize('log, expected', [
    (lines(put(1, 1), put(1, 2)), ('illegal', 2)),
    (lines(put(1, -1)), ('violates', 1)),
    (lines(put(1, 1), put(1, -1)), ('illegal', 2)),
    (lines(put(1, 1), {'reset': True}, take(1)), ('illegal', 3)),
    (lines(put(1, '1')), (1, 'the result size must be an integer, but is "1"')),
    (lines(put(1, 1), call('take')), (2, 'the result ticket of take is missing; if it was not recorded, say --partial')),
    (lines(put(1, 1))[:-3], (1, 'the line is not valid JSON, or is cut short')),
    (lines({'level': 'info'}), (1, 'the line has no "action", and is not {"reset": true}')),
    (lines(put(1, 1)).encode('utf-16'), (0, 'the log is UTF-16; save it as UTF-8')),
])
def test_who_is_at_fault(troth, log, expected):
    assert judge(troth, POOL, log) == expected


@pytest.mark.parametrize('change', [
    lambda text: '\ufeff' + text,
    lambda text: text.replace('\n', '\r\n'),
    lambda text: text.replace('\n', '\r'),
    lambda text: text.rstrip('\n'),
    lambda text: text + '\n \n',
])
def test_a_log_as_people_save_it(troth, change):
    assert judge(troth, POOL, change(lines(put(1, 1), take(1), put(2, 2)))) == ('violates', 3)


def test_partial_keeps_every_answer_open(troth):
    log = lines(put(1, 1), put(2, 2), call('take'), take(1))
    assert judge(troth, POOL, log, '--partial') == ('conforms', None)
    assert judge(troth, POOL, log + lines(put(3, 2)), '--partial') == ('violates', 5)


def test_an_option_that_is_left_out_is_none(troth):
    contract = troth.write('store.troth', STORE)
    log = lines(call('put', {'key': 'a', 'value': 1}), call('get', {'key': 'a'}))
    assert judge(troth, contract, log) == ('violates', 2)
    assert judge(troth, contract, log, '--partial') == ('conforms', None)


def test_given_joins_a_running_system_until_it_is_reset(troth):
    log = lines(call('increment', results={'value': 8}), call('read', results={'value': 8}))
    assert judge(troth, REGISTER, log) == ('violates', 1)
    assert judge(troth, REGISTER, log, '--given', 'cell > 5') == ('conforms', None)
    assert judge(troth, REGISTER, log, '--given', 'cell > 7') == ('violates', 1)
    assert judge(troth, REGISTER, log + lines({'reset': True}) + log, '--given', 'cell > 5') == ('violates', 4)


def test_key_makes_a_system_of_each_value(troth):
    contract = troth.write('locks.troth', 'var held: bool = false\n'
                           'action lock(name: string) -> (got: bool) { got := not held; held := true }\n'
                           'action tick() {}')
    log = lines(*(call('lock', {'name': name}, {'got': True}) for name in 'aba'))
    assert judge(troth, contract, log) == ('violates', 2)
    assert judge(troth, contract, log, '--key', 'name') == ('violates', 3)
    assert 'tick has no input name' in judge(troth, contract, lines(call('tick')), '--key', 'name')[1]
    assert 'did you mean name' in judge(troth, contract, log, '--key', 'nme')[1]


def test_standard_input_is_judged_as_it_arrives(troth):
    with subprocess.Popen([troth.binary, 'monitor', POOL, '-'], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        child.stdin.write(lines(put(1, 2)).encode())
        child.stdin.flush()
        assert child.wait(timeout=60) == 1


def test_a_silent_pipe_times_out_as_unknown(troth):
    os.mkfifo(troth.folder / 'pipe')
    assert troth('monitor', POOL, 'pipe', '--timeout', '0.2').returncode == 3


def test_several_logs_each_start_afresh(troth):
    good, bad = troth.write('good.jsonl', lines(put(1, 1))), troth.write('bad.jsonl', lines(put(1, 1), take(2)))
    report = troth.json('monitor', POOL, good.name, bad.name, good.name, '--junit', 'out.xml')
    assert (report['verdict'], report['file'], report['line'], report['events']) == ('violates', 'bad.jsonl', 2, 4)
    assert (troth.folder / 'out.xml').read_text().count('<failure') == 1


def test_one_wrong_result_in_a_million_lines_with_flat_memory(troth):
    chance, block = random.Random(1), []
    for base in range(0, 500, 5):
        tickets = list(range(base, base + 5))
        block += [put(ticket, size) for size, ticket in enumerate(tickets, 1)]
        block += [take(ticket) for ticket in chance.sample(tickets, 5)]
    text = lines(*block)
    log = troth.write('long.jsonl', text * 999 + lines(put(1, 1), take(2)) + text)
    report = troth.json('monitor', POOL, log, preexec_fn=troth.capped(32))
    assert (report['verdict'], report['line']) == ('violates', 999_002)


def test_a_csv_log_has_the_layout_of_a_table(troth):
    log = 'test,action,ticket,size\nfirst,put,1,1\n,put,2,2\n,take,2,\nsecond,put,1,1\n,take,2,\n'
    assert judge(troth, POOL, log, name='log.csv') == ('violates', 6)
    assert judge(troth, POOL, log.replace(',', ';'), name='export') == ('violates', 6)
    assert judge(troth, POOL, 'action,ticket,size\nput,1,\n', '--partial', name='log.csv') == ('conforms', None)
    assert 'stand together' in judge(troth, POOL, 'test,action,ticket,size\na,put,1,1\nb,put,1,1\na,take,1,\n', name='l.csv')[1]


def read(value, start, end):
    return call('read', results={'value': value}, start=start, end=end)


def write(value, start, end=None):
    return call('write', {'value': value}, start=start, end=end)


def test_a_conflict_names_only_the_calls_that_matter(troth):
    log = lines(read(0, 0, 1), write(1, 2, 20), read(0, 3, 4), read(1, 5, 6), read(0, 7, 8), read(1, 21, 22))
    report = troth.json('monitor', REGISTER, troth.write('a.jsonl', log))
    assert (report['verdict'], report['line'], report['conflict']) == ('violates', 5, [4, 5])


@pytest.mark.parametrize('log, expected', [
    (lines(read(1, 5, 6), write(1, 0, 9)), ('conforms', None)),
    (lines(read(1, 0, 5), write(1, 5, 9)), ('conforms', None)),
    (lines(read(1, 0, 2**62), write(1, 2**62 + 1, 2**62 + 2)), ('violates', 1)),
    (lines(write(1, 0), read(0, 1, 2), read(1, 3, 4)), ('conforms', None)),
    (lines(write(1, 0), read(1, 1, 2), read(0, 3, 4)), ('violates', 3)),
    (lines(call('read', results={'value': 3}, start=0)), ('violates', 1)),
    (lines(write(1, '2030-01-01T10:00:00+01:00', '2030-01-01T09:00:00.25Z'),
           read(0, '2030-01-01T09:00:00.5Z', '2030-01-01T09:00:01Z')), ('violates', 2)),
    (lines(call('write', {'value': 4}), read(4, 0, 1), {'reset': True}, read(0, 0, 1)), ('conforms', None)),
    (lines(write(1, 5, 4)), (1, 'the call ends before it starts')),
])
def test_times(troth, log, expected):
    assert judge(troth, REGISTER, log) == expected


def test_an_overlapping_call_is_illegal_only_if_it_is_in_every_order(troth):
    def timed(entry, start, end):
        return {**entry, 'start': start, 'end': end}
    assert judge(troth, POOL, lines(timed(take(1), 0, 5), timed(put(1, 1), 1, 2))) == ('conforms', None)
    assert judge(troth, POOL, lines(timed(take(1), 0, 1), timed(put(1, 1), 2, 3))) == ('illegal', 1)


@pytest.fixture
def trace():
    return json.loads((TRACES / 'jobs.itf.json').read_text())


def judge_trace(troth, trace):
    return troth.json('monitor', TRACES / 'jobs.troth', troth.write('trace.json', json.dumps(trace, indent=1)))


def test_a_trace_as_quint_wrote_it(troth):
    report = troth.json('monitor', TRACES / 'jobs.troth', TRACES / 'jobs.itf.json')
    assert (report['verdict'], report['events']) == ('conforms', 12)


def test_a_wrong_result_in_a_trace(troth, trace):
    trace['states'][1]['main::queue::status']['tag'] = 'Full'
    report = judge_trace(troth, trace)
    assert (report['verdict'], report['events']) == ('violates', 1)
    assert '"index": 1' in (troth.folder / 'trace.json').read_text().splitlines()[report['line'] + 1]


@pytest.mark.parametrize('labelled', [True, False])
def test_the_variables_of_a_trace_are_compared(troth, trace, labelled):
    if not labelled:
        trace['states'] = [{name: value for name, value in state.items() if 'mbt' not in name} for state in trace['states']]
    assert judge_trace(troth, trace)['verdict'] == 'conforms'
    trace['states'][5]['main::queue::counts'] = {'#map': []}
    report = judge_trace(troth, trace)
    assert (report['verdict'], report['events']) == ('violates', 5)


@pytest.mark.parametrize('items, verdict', [(9, 'conforms'), (3, 'violates')])
def test_a_trace_may_show_more_items_than_a_formula_first_holds(troth, items, verdict):
    contract = troth.write('c.troth', 'var items: seq<int>\ninit { assume len(items) != 3 }\naction look() {}')
    states = [{'items': [{'#bigint': '1'}] * items}]
    assert troth.json('monitor', contract, troth.write('t.itf.json', json.dumps({'vars': ['items'], 'states': states})))['verdict'] == verdict
