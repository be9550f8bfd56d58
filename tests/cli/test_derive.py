import re

import pytest

BANK = '''
enum Reply { Ok, NoAccount }
var balance: map<int, nat> = {}
action open() -> (id: int) { demon id where id not in balance; balance[id] := 0 }
action deposit(id: int, amount: nat) -> (reply: Reply) {
  if id not in balance { return NoAccount }
  balance[id] := balance[id] + amount
  return Ok
}
action query(id: int) -> (amount: option<nat>) { amount := if id in balance then some(balance[id]) else none }
'''
JOBS = '''
opaque Job
var done: map<Job, bool> = {}
fair internal work(job: Job) { require job in done and not done[job]; done[job] := true }
action submit() -> (job: Job) { require len(done) < 2; demon job where job not in done; done[job] := false }
action finished(job: Job) -> (yes: bool) { require job in done; return done[job] }
action collect(job: Job) { require job in done and done[job]; done := done - {job} }
'''
STACK = '''
var items: seq<int> = []
invariant fits: len(items) <= 20
action push(x: int) -> (ok: bool) { ok := len(items) < 20; if ok { items := [x] + items } }
action pop() -> (x: int) { require items != []; x, items := items[0], items[1:] }
'''
LAMP = '''
var lit: bool = false
var broken: bool = false
action on() { require not lit; lit := true }
action off() { require lit; lit := false }
action look() -> (light: bool) { if broken { light := false } else { light := lit } }
'''


def paper(troth, name):
    return troth.root / 'contracts' / 'papers' / f'{name}.troth'


def leaves(answer):
    return [t for t in answer['templates'] if t['leaf']]


def verdicts(troth, file):
    return {r['verdict'] for r in troth.json('check', file)['results'] if r['kind'] == 'test'}


@pytest.mark.parametrize('name, action, by, count', [
    ('triangle', 'classify', 'outcome', 4), ('triangle', 'classify', 'outcome,dnf', 12), ('triangle', 'classify', None, 26),
    ('deeds', 'perform', 'dnf', 2), ('deeds', 'perform', 'dnf,operators', 32), ('file_read', 'read', 'branch', 3),
    ('dependencies', 'can_add', 'dnf', 3), ('tankers', 'arrive', 'outcome', 3),
])
def test_the_papers_counts(troth, name, action, by, count):
    answer = troth.json('derive', paper(troth, name), '--action', action, *(['--by', by] if by else []), '-o', 'out.troth')
    assert len(leaves(answer)) == count
    assert verdicts(troth, 'out.troth') == {'correct'}


def test_the_compositions_of_the_cash_machine(troth):
    answer = troth.json('derive', paper(troth, 'atm'), '--cover', 'compositions', '-o', 'out.troth')
    assert len(answer['compositions']) == len(answer['tests']) == 22
    assert verdicts(troth, 'out.troth') == {'correct'}


def test_chains(troth):
    file = troth.write('lamp.troth', LAMP)
    chains = lambda *words: {t['name'] for t in troth.json('derive', file, *words)['tests']}
    assert chains('--cover', 'all', '--depth', 2) == {
        'on', 'look.2', 'on then off', 'on then look.2', 'look.2 then on', 'look.2 then look.2'}
    assert chains('--cover', 'between:on:off', '--depth', 3) == {'on then off', 'on then look.2 then off'}


def test_a_leaf_out_of_reach_is_reported_and_tested_from_a_given_state(troth):
    answer = troth.json('derive', troth.write('lamp.troth', LAMP), '--action', 'look', '--by', 'branch')
    assert {t['condition']: t['status'] for t in leaves(answer)} == {'broken': 'unreachable', 'not broken': 'tested'}
    assert sum('given' in t['text'] for t in answer['tests']) == 1


@pytest.mark.parametrize('text, wanted', [(BANK, r'query\(id\) -> some\(2\)'), (BANK, r'query\(id \+ 1\) -> none'),
                                          (JOBS, r'eventually finished\(job\) -> true\s+collect\(job\)')])
def test_invented_values_are_named_and_background_work_awaited(troth, text, wanted):
    answer = troth.json('derive', troth.write('c.troth', text), '-o', 'out.troth')
    assert {t['status'] for t in leaves(answer)} == {'tested'}
    assert re.search(wanted, (troth.folder / 'out.troth').read_text())
    assert verdicts(troth, 'out.troth') == {'correct'}


def test_the_default_suite_fills_the_stack_and_kills_every_mutant(troth):
    file = troth.write('stack.troth', STACK)
    answer = troth.json('derive', file, '-o', 'out.troth')
    assert 21 < max(t['calls'] for t in answer['tests']) <= 50
    assert 'survived' not in {m['verdict'] for m in troth.json('mutate', file, '--tests', 'out.troth')['mutants']}


def test_an_action_is_tested_before_others_rely_on_it(troth):
    answer = troth.json('derive', troth.write('bank.troth', BANK), '--by', 'branch')
    assert answer['tests'][0]['name'].startswith('query')


def test_an_explosion_is_covered_pairwise(troth):
    inputs = ', '.join(f'b{i}: bool' for i in range(20))
    body = ' '.join(f'if b{i} {{ n := n + {i + 1} }}' for i in range(20))
    answer = troth.json('derive', troth.write('c.troth', f'action f({inputs}) -> (n: nat) {{ n := 0 {body} }}'), '--by', 'dnf')
    rows = [list(t['inputs'].values()) for t in leaves(answer)]
    assert len(rows) < 20 and 'pairwise' in answer['notes'][0] and answer['templates'][0]['covers'] is False
    assert all(len({(row[i], row[j]) for row in rows}) == 4 for j in range(20) for i in range(j))


def test_tests_that_exist_are_not_written_again(troth):
    mine = troth.write('mine.troth', 'test "flat" { classify(1, 1, 2) -> Invalid }\ntest "bad" { classify(3, 4, 5) -> Invalid }')
    answer = troth.json('derive', paper(troth, 'triangle'), '--by', 'outcome', '--tests', mine)
    assert {t['label']: t['status'] for t in leaves(answer)} == {
        'Equilateral': 'covered', 'Invalid': 'covered', 'Isosceles': 'tested', 'Scalene': 'tested'}


def test_invalid_calls_break_each_clause(troth):
    file = troth.write('c.troth', 'action f(x: int, y: int) -> (r: int) { require x > 0 and y > x; r := y }')
    answer = troth.json('derive', file, '--by', 'branch', '--invalid', '-o', 'out.troth')
    assert [t['label'] for t in leaves(answer) if t.get('invalid')] == ['breaks x > 0', 'breaks y > x']
    assert verdicts(troth, 'out.troth') == {'correct', 'illegal'}


def test_a_redundant_leaf_shares_its_test(troth):
    file = troth.write('c.troth', 'action f(x: 0..9) -> (r: bool) { r := x < 5 }')
    answer = troth.json('derive', file, '--by', 'mutation')
    assert any('redundant' in t for t in leaves(answer)) and len(answer['tests']) < len(leaves(answer))


def test_domain_points_lie_on_and_just_off_the_border(troth):
    file = troth.write('c.troth', 'action f(x: int, y: int) -> (r: bool) { r := x + y <= 10 }')
    sums = [(t['label'], int(t['inputs']['x']) + int(t['inputs']['y'])) for t in leaves(troth.json('derive', file, '--by', 'domain'))]
    assert sums.count(('ON', 10)) == len(sums) - 1 >= 2 and ('OFF', 11) in sums


def test_both_sides_of_a_border_in_the_state_are_tested(troth):
    troth.write('post.troth', '''
        opaque Id
        var weight: map<Id, 1..30_000> = {}
        action book(grams: 1..30_000) -> (id: Id) { demon id where id not in weight; weight[id] := grams }
        action send(id: Id) -> (express: bool) { require id in weight; express := weight[id] <= 2000 }
    ''')
    assert troth('derive', 'post.troth', '-o', 'out.troth').returncode == 0
    suite = (troth.folder / 'out.troth').read_text()
    assert 'book(2000)' in suite and 'book(2001)' in suite


def test_an_action_behind_a_pattern_gets_its_points(troth):
    troth.write('links.troth', '''
        var hits: map<string, nat> = {}
        action make(name: string) { require matches(name, "[a-z]{3}-[0-9]"); hits[name] := 0 }
        action hit(name: string, n: 1..500) -> (total: nat) { require name in hits; total := hits[name] + n; hits[name] := total }
    ''')
    printed = troth('derive', 'links.troth', '--action', 'hit').stdout
    assert 'n == 500' in printed and 'len(hits) == 1' in printed


def test_templates_are_carried_down_through_reifies(troth):
    answer = troth.json('derive', troth.root / 'contracts' / 'ring_buffer.troth', '--by', 'branch', '-o', 'out.troth')
    assert any(t['strategy'] == 'reifies' and t['label'].startswith('abstract') for t in answer['templates'])
    assert verdicts(troth, 'out.troth') == {'correct'}


def test_the_output_does_not_depend_on_the_threads(troth):
    file = troth.write('bank.troth', BANK)
    assert troth.json('derive', file, '--jobs', 1) == troth.json('derive', file, '--jobs', 4)


@pytest.mark.parametrize('words, message', [(['--action', 'loook'], 'did you mean look'), (['--cover', 'pairs'], 'between:A:B'),
                                            (['--depth', 2], '--cover'), (['--by', 'order(z, 1)'], '--by')])
def test_mistakes_in_options(troth, words, message):
    done = troth('derive', troth.write('lamp.troth', LAMP), *words)
    assert done.returncode == 2 and message in done.stderr


def test_an_endless_loop_that_chooses_inside_a_branch_is_seen_through(troth):
    contract = troth.write('c.troth', '''
        var n: 0..3 = 0
        action spin() {
          demon n
          while n != 3 { demon { demon n where n == 1 } or { n := 2 }; n := 0 }
        }''')
    assert 'no call of it is legal' in troth('derive', contract).stdout
