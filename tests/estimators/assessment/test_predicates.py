from itertools import combinations, product
from math import comb

import numpy as np
import pytest

import estimators as est


@pytest.mark.parametrize("d", [2, 3, 6])
def test_any_two_patterns_share_as_many_predicates(d):
    for first, second in combinations(range(d), 2):
        assert est.shared_predicates(d, first, second) == 2 ** (d - 2)
    by_rank = [est.shared_predicates(d, 0, 1, rank=rank) for rank in range(d + 2)]
    assert by_rank == [0, 0, *(comb(d - 2, r) for r in range(d))]
    assert est.shared_predicates(d, 0, 0) == 2 ** (d - 1)


def test_a_family_can_favour_a_pair_but_its_closure_cannot():
    def counts(**options):
        family = [{1}, {1, 2}, [2, 1]]
        pairs = combinations([1, 2, 3], 2)
        return [est.shared_predicates([1, 2, 3], *p, predicates=family, **options) for p in pairs]

    assert counts() == counts(rank=2) == [1, 0, 0]
    assert counts(rank=1) == [0, 0, 0]
    assert counts(closure=True) == [2, 2, 2]


def test_the_closure_does_not_split_patterns_that_no_predicate_tells_apart():
    def count(second, **options):
        family = [lambda i: i < 10]
        return est.shared_predicates(300, 0, second, predicates=family, closure=True, **options)

    assert [count(1), count(10)] == [2, 1]
    assert [count(1, rank=rank) for rank in (2, 10, 300)] == [0, 1, 1]


@pytest.mark.parametrize("rank", range(7))
def test_the_closure_of_a_rank_is_the_unions_of_atoms_of_that_size(rank):
    family, atoms = [{0, 1, 2}, {2, 3}], [{0, 1}, {2}, {3}, {4, 5}]
    unions = [set().union(*some) for count in range(5) for some in combinations(atoms, count)]
    for pair in combinations(range(6), 2):
        count = est.shared_predicates(6, *pair, rank=rank, predicates=family, closure=True)
        assert count == sum({*pair} <= each and len(each) == rank for each in unions)


def test_patterns_may_be_rows_of_features():
    rows = np.array(list(product([0, 1], repeat=2)))
    features = [lambda row: row[0], lambda row: row[1]]
    assert est.shared_predicates(rows, [1, 0], (1, 1), predicates=features) == 1
    assert est.shared_predicates(rows, rows[2], rows[1], predicates=features, closure=True) == 4
