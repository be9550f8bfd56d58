"""`wp`, and what `check` says of claims, laws and reifications."""
import os
import shutil

import pytest

NUMBERS = '''
var x: int
var y: int
var small: 0..3
var stock: map<string, nat>
var grid: array<0..1, int>
'''


@pytest.mark.parametrize('statement, postcondition, precondition', [
    ('x, y := y, x', 'x < y', 'y < x'),
    ('demon y where y > x', 'y > x', 'true'),
    ('abort', 'true', 'false'),
    ('magic', 'false', 'true'),
    ('small := small + 1', 'true', 'small <= 2'),
    ('y := 10 / x', 'true', 'x != 0'),
    ('angel y', '2 * y == x', 'mod(x, 2) == 0'),
    ('while x > 0 { x := x - 1 }', 'x == 0', 'x >= 0'),
    ('stock["nut"] := 1', '"bolt" in stock', '"bolt" in stock'),
    ('stock["nut"] := stock["nut"] - 1', 'true', '"nut" in stock and stock["nut"] >= 1'),
    ('grid[0] := x', 'grid[0] == grid[1]', 'x == grid[1]'),
])
def test_wp_reads_as_a_person_would_write_it(troth, statement, postcondition, precondition):
    file = troth.write('numbers.troth', NUMBERS)
    assert troth.json('wp', file, statement, postcondition) == {'precondition': precondition}


def test_wp_owns_up_when_it_has_only_a_sufficient_condition(troth):
    file = troth.write('numbers.troth', 'var x: int')
    assert troth('wp', file, 'angel repeat { x := x + 1 }', 'x == 5').returncode == 3
    answer = troth.json('wp', file, 'angel repeat { x := x + 1 }', 'x == 5')
    assert answer['precondition'] is None
    troth.write('enough.troth', f'''var x: int
        claim "enough": {{ angel repeat {{ x := x + 1 }} }} establishes x == 5 given {answer['sufficient']}''')
    assert troth.json('check', 'enough.troth')['results'][0]['verdict'] == 'holds'


def test_wp_names_the_argument_that_is_at_fault(troth):
    done = troth('wp', troth.write('numbers.troth', NUMBERS), 'x := 1', 'smal > 0')
    assert done.returncode == 2
    assert 'POSTCONDITION' in done.stderr and 'small' in done.stderr


def reification(troth, old='', new=''):
    shutil.copy(troth.root / 'contracts/fifo.troth', troth.folder)
    text = (troth.root / 'contracts/ring_buffer.troth').read_text()
    assert old in text
    return troth('check', troth.write('ring.troth', text.replace(old, new)), '--only', 'fifo.troth')


def test_a_ring_buffer_reifies_a_queue(troth):
    assert reification(troth).stdout.startswith('holds')


@pytest.mark.parametrize('old, new, step, cause', [
    ('(head + 1) % SLOTS, count', 'head, count', '`pop`', 'this is false'),
    ('(head + 1) % SLOTS, count', 'head + 1, count', '`pop`', 'does not fit'),
    ('count < SLOTS', 'count < SLOTS - 1', '`push`', 'this can answer false'),
    ('require count > 0', 'require count > 1', '`pop`', 'the abstract contract allows pop()'),
    ('0..SLOTS = 0', '0..SLOTS = 1', 'the initialisation', 'this is false'),
    ('action size', 'action length', '`size`', 'has no action'),
    ('action size', 'internal leak() { require count > 0; count := count - 1 }\naction size', '`leak`', 'this is false'),
])
def test_a_broken_reification_names_its_step(troth, old, new, step, cause):
    done = reification(troth, old, new)
    assert done.returncode == 1
    assert step in done.stdout.splitlines()[0]
    assert cause in done.stdout


def test_an_invariant_that_is_false_proves_no_reification(troth):
    done = reification(troth, 'action size() -> (n: nat) { n := count }',
                       'invariant few: count < 3\naction size() -> (n: nat) { n := min(count, 2) }')
    assert done.returncode == 1


@pytest.mark.parametrize('script', ['exit 1', 'exec sleep 600'])
def test_a_solver_that_dies_or_hangs_proves_nothing(troth, script):
    solver = troth.write('z3', f'#!/bin/sh\n{script}\n')
    solver.chmod(0o755)
    file = troth.write('square.troth', 'var x: int\nclaim "square": { x := x * x } establishes x >= 0')
    answer = troth.json('check', file, '--timeout', '0.5', env={**os.environ, 'TROTH_Z3': str(solver)})
    assert [result['verdict'] for result in answer['results']] == ['unknown']


def test_a_question_that_listing_settles_needs_no_solver(troth):
    file = troth.write('square.troth', 'var x: -9..99\nclaim "square": { x := abs(x) } establishes x >= 0')
    assert troth('check', file, env={**os.environ, 'TROTH_Z3': 'no-such-program'}).returncode == 0


@pytest.mark.parametrize('kind, expected', [('int', 'a >= 3 or b <= a + 1'), ('real', 'a >= 3 or b <= a')])
def test_wp_eliminates_a_number_that_lies_between_bounds(troth, kind, expected):
    file = troth.write('between.troth', f'var a: {kind} var b: {kind} var t: {kind}')
    found = troth.json('wp', file, 'demon t where a < t < b', 't > 3')['precondition']
    assert 'forall' not in found
    troth.write('same.troth', f'import "between.troth" claim "same": {{ require {found} }} equals {{ require {expected} }}')
    assert troth('check', 'same.troth').returncode == 0


def test_wp_of_a_loop_over_a_small_set_is_exact(troth):
    troth.write('c.troth', 'var s: set<1..2>\nvar n: int\ncontract drain { for x in s { s, n := {}, n + x } }\n')
    found = troth.json('wp', 'c.troth', '{ n := 0; drain() }', 'n == 3')['precondition']
    troth.write('d.troth', f'import "c.troth"\nclaim "same": {{ require {found} }} equals {{ require s == {{1, 2}} }}\n')
    assert troth.json('check', 'd.troth')['results'][0]['verdict'] == 'holds'


@pytest.mark.parametrize('condition, verdict', [
    ('forall n in [x for x in xs if x > 2]: n > 2', 'holds'),
    ('len([x for x in xs if x > 2]) <= len(xs)', 'holds'),
    ('forall i in 0..len(xs) - 1: [x + 1 for x in xs][i] > xs[i]', 'holds'),
    ('len([0 for i in 1..len(xs)]) == len(xs)', 'holds'),
    ('xs != [] => forall x in xs: min(xs) <= x <= max(xs)', 'holds'),
    ('ids != {} => max(ids) + 1 not in ids', 'holds'),
    ('len([x for x in xs if x > 2]) < 9', 'bounded'),
    ('len(ids) > 9 => min(ids) == max(ids)', 'bounded'),
    ('len({n for n in nat if n > 0}) == 0', 'unknown'),
    ('len(ids) > 9 => max({n for n in nat if n > len(ids)}) == 0', 'bounded'),
])
def test_what_is_proved_for_all_sizes(troth, condition, verdict):
    file = troth.write('sizes.troth', f'var xs: seq<int>\nvar ids: set<int>\nclaim "c": {{ skip }} establishes {condition}')
    assert troth.json('check', file, '--timeout', '5')['results'][0]['verdict'] == verdict
