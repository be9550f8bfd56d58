"""`troth mutate`."""
import collections
import xml.etree.ElementTree

import pytest

COIN = '''
action pick() -> (n: 0..3) { demon n where n <= 1 }
test "a small number" { let n = pick(); expect n <= 1 }
'''

HANDLES = '''
opaque Token
var live: set<Token> = {}
action open() -> (token: Token) { demon token where token not in live; live := live | {token} }
action close(token: Token) -> (was_open: bool) { was_open := token in live; live := live - {token} }
action count() -> (n: nat) { n := len(live) }
'''

REPLICA = '''
var primary: 0..1 = 0
var replica: 0..1 = 0
fair internal copy() { require replica != primary; replica := primary }
action write(value: 0..1) { primary := value }
action read() -> (value: 0..1) { value := replica }
'''


def mutants(troth, text, *words):
    return {m['change']: m for m in troth.json('mutate', troth.write('c.troth', text), *words)['mutants']}


def test_verdicts_under_nondeterminism(troth):
    found = mutants(troth, COIN)
    narrower, wider, crashing = found['n <= 1 -> n < 1'], found['1 -> 2'], found['n <= 1 -> n >= 1']
    assert (narrower['verdict'], narrower['behaviour']) == ('equivalent', 'subset')
    assert (wider['verdict'], wider['behaviour'], wider['killed_by']) == ('maybe', 'superset', ['a small number'])
    assert (crashing['verdict'], crashing['behaviour']) == ('maybe', 'overlap')


def test_a_mutant_with_no_answer_has_crashed(troth):
    found = mutants(troth, 'action f() -> (n: 0..3) { demon n where n < 1 }\ntest "t" { f() }')
    assert found['1 -> 0']['verdict'] == 'killed'


def test_only_what_a_real_tester_sees_counts(troth):
    report = troth.json('mutate', troth.write('c.troth', '''
        var n: 0..9 = 0
        action set_five() { n := 5 }
        action get() -> (v: 0..9) { v := n }
        test "peeks" { set_five(); expect n == 5 }
        test "starts anywhere" { given n == 3; set_five(); get() -> 5 }
        test "is wrong" { set_five(); get() -> 4 }'''))
    assert {m['change']: m['verdict'] for m in report['mutants']}['5 -> 6'] == 'survived'
    assert [test['name'] for test in report['ignored']] == ['starts anywhere', 'is wrong']


def test_a_fault_that_stays_hidden_for_a_thousand_calls(troth):
    text = '''
        var ticks: nat = 0
        action tick() { ticks := ticks + 1 }
        action expired() -> (yes: bool) { yes := ticks >= 1000 }'''
    late = mutants(troth, text, '-o', 'more.troth')['1000 -> 1001']
    assert [step['call'] for step in late['scenario']] == ['tick()'] * 1000 + ['expired()']
    assert 'for i in 1..1000' in (troth.folder / 'more.troth').read_text()


def test_state_that_never_shows_is_equivalent(troth):
    found = mutants(troth, '''
        var audit: int = 0
        var level: int = 0
        action raise_by(n: nat) { audit := audit + 7; level := level + n }
        action negative() -> (yes: bool) { yes := level < 0 }''')
    assert {found[c]['verdict'] for c in ['7 -> 8', 'level + n -> level * n', 'level := level + n -> skip']} == {'equivalent'}
    assert found['level + n -> level - n']['verdict'] == 'survived'


def test_a_write_that_never_arrives_needs_eventually(troth):
    assert mutants(troth, REPLICA, '-o', 'more.troth')['primary := value -> skip']['verdict'] == 'survived'
    assert 'eventually read() -> 1' in (troth.folder / 'more.troth').read_text()
    assert mutants(troth, REPLICA, '--tests', 'more.troth')['primary := value -> skip']['verdict'] == 'killed'


def test_the_tester_picks_the_values_of_any(troth):
    found = mutants(troth, '''
        action big(n: int) -> (yes: bool) { yes := n > 5_000_000 }
        test "all" { any n in int; let yes = big(n); expect yes == (n > 5_000_000) }''')
    assert {m['verdict'] for m in found.values()} == {'killed'}


@pytest.mark.parametrize('contract', ['account', 'login', 'store', 'handles'])
def test_written_tests_are_correct_and_leave_no_survivor(troth, contract):
    file = troth.write('c.troth', HANDLES) if contract == 'handles' else troth.root / f'contracts/{contract}.troth'
    assert troth('mutate', file, '-o', 'more.troth').returncode == 1
    assert {r['verdict'] for r in troth.json('check', 'more.troth')['results'] if r['kind'] == 'test'} == {'correct'}
    after = collections.Counter(m['verdict'] for m in troth.json('mutate', file, '--tests', 'more.troth')['mutants'])
    assert after['survived'] == 0 and after['unknown'] <= 0.05 * after.total()


def test_shards_and_jobs_change_nothing(troth):
    file = troth.root / 'contracts/account.troth'
    whole = troth.json('mutate', file, '--jobs', 1)['mutants']
    for part in range(3):
        assert troth.json('mutate', file, '--shard', f'{part + 1}/3', '--jobs', 4)['mutants'] == whole[part::3]


def test_a_time_out_is_never_equivalent(troth):
    done = troth('mutate', troth.root / 'contracts/login.troth', '--timeout', '0.000001')
    assert done.returncode == 3 and 'equivalent' not in done.stdout


def test_junit_fails_for_each_survivor(troth):
    found = troth.json('mutate', troth.root / 'contracts/account.troth', '--junit', 'out.xml')['mutants']
    failures = xml.etree.ElementTree.parse(troth.folder / 'out.xml').findall('.//failure')
    assert len(failures) == sum(m['verdict'] == 'survived' for m in found) > 0


def test_a_misspelt_action(troth):
    done = troth('mutate', troth.root / 'contracts/account.troth', '--action', 'depsit')
    assert done.returncode == 2 and 'did you mean deposit' in done.stderr


def test_a_system_that_only_ever_allows_more_is_equivalent(troth):
    found = mutants(troth, '''
        var credit: int = 0
        action top_up(n: nat) { credit := credit + n }
        action spend(n: nat) { require n <= credit; credit := credit - n }''')
    assert found['credit - n -> credit + n']['verdict'] == 'equivalent'
    assert found['credit + n -> credit - n']['verdict'] == 'survived'


def test_a_limit_is_found_among_many_actions(troth):
    fees = ''.join(f'''action pay_{i}(n: nat) -> (paid: bool) {{
                         paid := n <= {1_000_000 + 1000 * i} and n + {10 + i} <= balance
                         if paid {{ balance := balance - n - {10 + i} }}
                       }}\n''' for i in range(30))
    file = troth.write('fees.troth', 'var balance: nat = 0\naction deposit(n: nat) { balance := balance + n }\n' + fees)
    assert {mutant['verdict'] for mutant in troth.json('mutate', file, '--action', 'pay_29')['mutants']} == {'survived'}


def test_a_fault_among_thousands_of_states_has_its_shortest_scenario(troth):
    text = (troth.root / 'contracts/games/hanoi.troth').read_text().replace('DISCS = 12', 'DISCS = 10')
    found = mutants(troth, text)
    assert {m['verdict'] for m in found.values()} == {'survived', 'equivalent'}
    # An empty peg refuses the largest disc, which is free after 2^9 - 1 moves.
    assert (len(found['1 -> 0']['scenario']), found['1 -> 0']['shortest']) == (512, True)


def test_a_narrower_choice_is_equivalent_for_seqs_of_any_length(troth):
    file = troth.write('c.troth', '''
        var sizes: seq<int> = []
        action add(size: int) { sizes := sizes + [size] }
        action advise() -> (n: nat) {
          let large = [size for size in sizes if size > 9]
          if large == [] { return 0 }
          demon n where n <= large[0] - 5
        }''')
    assert troth.fate(file, 'advise', '5 -> 6') == 'equivalent'
    assert troth.fate(file, 'advise', '5 -> 4') == 'survived'


def test_a_looser_require_is_equivalent_before_a_range_of_any_width(troth):
    found = mutants(troth, '''
        var data: seq<int> = []
        action pad(to: nat, step: int) -> (n: nat) {
          require step <= 4
          data := data + [step for i in len(data)..to]
          n := len(data)
        }''')
    assert found['4 -> 5']['verdict'] == 'equivalent'


def test_a_comprehension_of_truth_values_is_no_condition(troth):
    found = mutants(troth, '''
        var on: set<0..3> = {}
        action add(i: 0..3) -> (high: bool) { on := on | {i}; high := true in {x > 1 for x in on} }''')
    assert found['1 -> 2']['verdict'] == 'survived'
