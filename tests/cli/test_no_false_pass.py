"""Every verdict that means "proved", asked where it is false for a reason that an engine could overlook."""
import os
import shutil

import pytest

PASSES = {'correct', 'holds', 'guaranteed', 'unreachable', 'equivalent', 'same', 'compatible', 'conforms'}

CONTRACT = '''
type Input = %s
var ticks: nat = 0
def depth(n: nat): nat = if n == 0 then 0 else 1 + depth(n - 1)
var secret: Input
var broken: bool = false
var rolled: bool = false
action judge(x: Input) -> (ok: bool) { %s }
action poke(x: Input) -> (ok: bool) {
  let fine = judge(x)
  if not fine { broken := true }
  ok := not broken
}
action peek() -> (ok: bool) { let fine = judge(secret); ok := fine }
action lean() { let fine = judge(secret); require fine }
action roll() { var x: Input; poke(x); rolled := true }
invariant whole: not broken
goal cracked: broken
goal lucky: rolled and not broken
test "test" { any x in Input; poke(x) -> true }
claim "claim": { roll() } establishes not broken given not broken
law "law" { any x in Input; let ok = judge(x); yield ok } equals { yield true }
'''

# The type of the input, and a statement that can say `ok := false`.
TRAPS = {
    'a long seq': ('seq<bool>', 'ok := len(x) != 400'),
    'a large set': ('set<int>', 'ok := len(x) != 400'),
    'a long text': ('string', 'ok := len(x) != 400'),
    'a long seq inside a map': ('map<bool, seq<bool>>', 'ok := forall k in x: len(x[k]) != 400'),
    'many internal steps': ('bool\ninternal tick() { ticks := ticks + 1 }', 'ok := ticks != 5000'),
    'a long loop': ('nat', 'var i: nat = 0; while i < x { i := i + 1 }; ok := i != 5000'),
    'a deep recursion': ('nat', 'ok := depth(x) != 500'),
    'a product past 64 bits': ('0..2', 'ok := x * (1 << 63) < 1 << 64'),
    'a sum past 64 bits': ('u64', 'ok := x + 1 < 1 << 64'),
    'a negation past 64 bits': ('i64', 'ok := x >= 0 or -x in i64'),
}
NEEDLE = ('int', 'ok := 7 * x + 3 != 864_197_526')

Z3 = shutil.which('z3')
SOLVERS = {
    'says unknown': f'{Z3} "$@" | sed -u -E "s/^(un)?sat$/unknown/"',
    'fails, and then says unsat': f'{Z3} "$@" | sed -u -E \'s/^sat$/(error "out of memory")\\nunsat/\'',
    'says nonsense': f'{Z3} "$@" | sed -u -E "s/^sat$/)(/"',
    'dies': 'exit 1',
    'hangs': 'exec sleep 600',
}


def passes(troth, trap, timeout=0.5, peeks=('false', 'true', 'false'), **options):
    """The questions that got their passing verdict. By default the log contradicts itself."""
    def ask(*words):
        return troth.json(*words, '--timeout', timeout, **options)

    file = troth.write('c.troth', CONTRACT % trap)
    before = troth.write('old.troth', CONTRACT % (trap[0], 'ok := true'))
    log = troth.write('log.jsonl', ''.join('{"action": "peek", "results": {"ok": %s}}\n' % ok for ok in peeks))
    verdicts = {r['name']: r['verdict'] for r in ask('check', file)['results'] if r['kind'] != 'action'}
    verdicts |= {goal: ask('reach', file, goal)['verdict'] for goal in ('cracked', 'lucky')}
    if verdicts['cracked'] == 'guaranteed':  # which is true
        del verdicts['cracked']
    verdicts['diff'] = ask('diff', before, file)['actions'][0]['verdict']
    verdicts['monitor'] = ask('monitor', file, log)['verdict']
    verdicts['caller'] = ask('monitor', file, troth.write('lean.jsonl', '{"action": "lean"}'))['verdict']
    verdicts['mutate'] = troth.fate(file, 'poke', 'broken := true -> skip', '--timeout', timeout, **options)
    return {question for question, verdict in verdicts.items() if verdict in PASSES}


def test_they_pass_where_they_are_true(troth):
    assert passes(troth, ('int', 'ok := 2 * x != 1'), timeout=60, peeks=('true', 'true')) == {
        'test', 'whole', 'claim', 'law', 'cracked', 'lucky', 'diff', 'monitor', 'caller', 'mutate'}


@pytest.mark.parametrize('trap', TRAPS)
def test_no_bound_or_overflow_leads_to_a_pass(troth, trap):
    assert passes(troth, TRAPS[trap]) == set()


def test_no_time_out_leads_to_a_pass(troth):
    assert passes(troth, NEEDLE, timeout=0.001) == set()


@pytest.mark.parametrize('fault', SOLVERS)
def test_no_fault_of_the_solver_leads_to_a_pass(troth, fault):
    solver = troth.write('z3', f'#!/bin/sh\n{SOLVERS[fault]}\n')
    solver.chmod(0o755)
    assert passes(troth, NEEDLE, env=os.environ | {'TROTH_Z3': str(solver)}) == set()
