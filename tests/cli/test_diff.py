"""`troth diff`."""
import pytest

OLD = '''
const LIMIT = 1_000_000
enum Status { Ok, Refused }
var total: nat = 0
var ids: set<int> = {}
action add(n: 1..LIMIT) -> (status: Status) {
  if total + n > LIMIT { status := Refused } else { total := total + n; status := Ok }
}
action get() -> (n: nat) { n := total }
action fresh() -> (id: int) { demon id where id not in ids; ids := ids | {id} }
test "up to the limit" { add(1_000_000) -> Ok; get() -> 1_000_000 }
'''


def diff(troth, new, *words, old=OLD):
    return troth.json('diff', troth.write('old.troth', old), troth.write('new.troth', new), *words)


def changed(report):
    return {action['name']: action['verdict'] for action in report['actions'] if action['verdict'] != 'same'}


@pytest.mark.parametrize('edits, expected', [
    ({}, {}),
    ({'total + n > LIMIT': 'n > LIMIT - total'}, {}),
    ({'{ Ok, Refused }': '{ Refused, Busy, Ok }'}, {}),
    ({'total': 'sum_so_far'}, {}),
    ({'id not in ids': 'id not in ids and id > 0'}, {'fresh': 'compatible'}),
    ({'n: 1..LIMIT': 'n: nat'}, {'add': 'compatible'}),
    ({'n: 1..LIMIT': 'n: 2..LIMIT'}, {'add': 'breaking'}),
    ({'id not in ids': 'true'}, {'fresh': 'breaking'}),
    ({'n > LIMIT': 'n >= LIMIT'}, {'add': 'breaking'}),
    ({'total := total + n': 'total := n'}, {'add': 'breaking'}),
    ({'total := total + n': 'total := n', 'id not in ids': 'id not in ids and id > 0'},
     {'add': 'breaking', 'fresh': 'compatible'}),
    ({'{ Ok, Refused }': '{ Ok, Refused, Full }', 'status := Refused': 'status := Full'}, {'add': 'breaking'}),
    ({'action fresh()': 'action issue()'}, {'fresh': 'removed', 'issue': 'added'}),
    ({'action fresh()': 'action fresh(hint: int)'}, {'fresh': 'breaking'}),
    ({'var total: nat = 0': 'var total: nat = 1'}, {'add': 'breaking'}),
    ({'var ids': 'var calls: nat = 0\nvar ids', 'n := total }': 'n := total; calls := calls + 1 }'}, {}),
])
def test_verdicts(troth, edits, expected):
    new = OLD
    for before, after in edits.items():
        new = new.replace(before, after)
    assert changed(diff(troth, new)) == expected
    breaks = {'breaking', 'removed'} & set(expected.values())
    assert troth('diff', 'old.troth', 'new.troth').returncode == (1 if breaks else 0)


JOB = '''
enum Stage { Idle, Busy, Retry, Done }
var stage: Stage = Idle
action start() { require stage == Idle; stage := Busy }
fair internal work() { require stage == Busy; stage := Done }
action finished() -> (yes: bool) { yes := stage == Done }
'''


@pytest.mark.parametrize('before, after, expected', [
    ('stage == Busy;', 'stage in {Busy};', set()),
    ('stage == Busy; stage := Done', 'stage in {Busy, Retry}; stage := if stage == Busy then Retry else Done', set()),
    ('fair internal', 'internal', {'breaking'}),
    ('fair internal work() { require stage == Busy; stage := Done }', '', {'breaking'}),
    ('stage := Done', 'stage := Retry', {'breaking'}),
    ('action finished', 'internal undo() { require stage == Done; stage := Busy }\naction finished', {'breaking'}),
    ('stage == Busy; stage := Done', 'stage in {Busy, Retry}; demon stage where stage != Idle', {'unknown'}),
], ids=['reworded', 'in two steps', 'unfair', 'gone', 'never done', 'undone', 'may retry for ever'])
def test_a_change_to_the_background_steps_alone_is_judged(troth, before, after, expected):
    assert set(changed(diff(troth, JOB.replace(before, after), old=JOB)).values()) == expected


def test_a_fair_step_that_is_dropped_is_no_pass_where_states_cannot_be_listed(troth):
    old = JOB + 'var total: int = 0\naction add(n: int) -> (sum: int) { total := total + n; sum := total }'
    assert changed(diff(troth, old.replace('fair ', ''), old=old)) == {'finished': 'breaking'}


def test_a_break_comes_with_its_scenario_tests_and_leaves(troth):
    report = diff(troth, OLD.replace('n > LIMIT', 'n >= LIMIT'))
    assert [(s['call'], s['results']) for s in report['actions'][0]['scenario']] == [('add(1000000)', 'Refused')]
    assert [(t['name'], t['old'], t['new']) for t in report['tests']] == [('up to the limit', 'correct', 'wrong')]
    assert {leaf['change'] for leaf in report['leaves']} == {'new', 'gone', 'untested'}


def test_a_test_that_no_longer_fits_does_not_hide_the_others(troth):
    troth.write('more.troth', 'import "old.troth"\ntest "ids" { fresh() }\ntest "one" { add(1) -> Ok }')
    new = OLD.replace('action fresh()', 'action issue()').replace('n: 1..', 'n: 2..')
    assert {t['name']: t['new'] for t in diff(troth, new, '--tests', 'more.troth')['tests']} == {'ids': 'invalid', 'one': 'illegal'}


def test_an_answer_that_needs_a_long_seq_is_an_answer(troth):
    old = troth.write('old.troth', 'action make() { var xs: seq<bool> }')
    new = troth.write('new.troth', 'action make() { var xs: seq<bool>; assume len(xs) > 9 }')
    assert troth.json('diff', old, new)['actions'][0]['verdict'] != 'breaking'
