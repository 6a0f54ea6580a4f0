"""The Ugly Duckling: if every predicate counts, all pairs of patterns are equally alike.

A predicate is the set of patterns that it holds of, and its rank is the size of that set. So d
patterns have 2^d predicates. Any notion of similarity must favour some of them.
"""

from collections.abc import Callable, Iterable
from itertools import combinations, product

from hypothesis import strategies as st

import estimators as est
from theorems.claims.core import Erratum, Page, Proof, Source, equals
from theorems.claims.core.checks import Checks, compare, refuted
from theorems.claims.subsets.halves import f, over_subsets, quarter
from theorems.claims.subsets.ranks import rank, with_two
from theorems.formulas.notation import (
    binomial,
    bit,
    define,
    delta,
    equal,
    integers,
    sum_over,
    two_to,
)
from theorems.proving.derived import relation

page = Page()

d, a, b, r = integers("d a b r")

holds_of = define("holds", bit(f, a - 1), f, a)
by_rank = sum_over(binomial(d - 2, r - 2), (r, 2, d))
shared = over_subsets(holds_of(f, a) * holds_of(f, b), d)

shared_predicates = page.claim(
    "duckling.shared-predicates",
    "Any two of d patterns share 2^(d - 2) predicates",
    Source(equations=(7,), slides=(17,)),
    """If every possible property counts, any two things have the same number of properties in
    common. Number the 2^d predicates on d patterns by f. Whichever two patterns a < b are taken,
    2^(d - 2) predicates hold of both. The lecture counts them rank by rank, and that sum has the
    same value.""",
    given=[a >= 1, a < b, b <= d],
    then=[equal(shared, two_to(d - 2)), equal(by_rank, two_to(d - 2))],
)


@shared_predicates.proof(instance={"d": 4, "a": 1, "b": 3}, neighbour=equal(shared, two_to(d - 1)))
def _(p: Proof) -> None:
    together = p.use(quarter, "a predicate is a subset", a=a - 1, b=b - 1, m=d)
    doubled = [p.fact("whole-power-successor", m=2, k=d - k) for k in (1, 2)]
    p.chain(
        shared,
        equals(two_to(d) / 4, "two patterns are together in a quarter of them", together),
        equals(two_to(d - 2), "halve twice", *doubled),
    )
    by_size = p.use("binomial-row", "the subsets, counted by size", m=d - 2)
    p.chain(
        by_rank,
        equals(relation(by_size).left, "count the other patterns in the predicate"),
        equals(two_to(d - 2), "they are any subset of d - 2", by_size),
    )


def shuffled(most: int) -> st.SearchStrategy[list[int]]:
    """The patterns 0..d - 1 in some order. The first two are the pair."""
    return st.integers(2, most).flatmap(lambda size: st.permutations(range(size)))


def numbered(size: int, first: int, second: int) -> dict[str, int]:
    return {"d": size, "a": min(first, second) + 1, "b": max(first, second) + 1}


@shared_predicates.tested(patterns=shuffled(9))
def _(patterns: list[int]) -> Checks:
    """shared_predicates, which goes through every predicate, counts that many for a drawn pair."""
    size, (first, second) = len(patterns), patterns[:2]
    values = numbered(size, first, second)
    count = est.shared_predicates(size, first, second)
    yield from shared_predicates.statement.at("the shared predicates", values, left=count)
    ranks = sum(est.shared_predicates(size, first, second, rank=k) for k in range(size + 1))
    yield from shared_predicates.statement.at("the same, rank by rank", values, part=1, left=ranks)


shared_of_rank = over_subsets(holds_of(f, a) * holds_of(f, b) * delta(rank(f, d), r), d)

shared_by_rank = page.claim(
    "duckling.shared-by-rank",
    "Any two of d patterns share binomial(d - 2, r - 2) predicates of rank r",
    Source(equations=(7,), slides=(14, 17)),
    """Any two things are equally alike even if only the properties of one size are counted. Of the
    predicates that hold of exactly r patterns, binomial(d - 2, r - 2) hold of both a and b: none of
    rank 1, one of rank 2, d - 2 of rank 3. Note that d counts patterns, not features: k binary
    features make d = 2^k.""",
    given=[a >= 1, a < b, b <= d],
    then=[equal(shared_of_rank, binomial(d - 2, r - 2))],
)


@shared_by_rank.proof(
    instance={"d": 5, "a": 2, "b": 4, "r": 3}, neighbour=equal(shared_of_rank, binomial(d, r - 2))
)
def _(p: Proof) -> None:
    p.use(with_two, "a predicate is a subset", a=a - 1, b=b - 1, m=d)


@shared_by_rank.tested(patterns=shuffled(9), size=st.integers(0, 9))
def _(patterns: list[int], size: int) -> Checks:
    """shared_predicates counts that many, at ranks 1 to 3 and at a drawn one."""
    first, second = patterns[:2]
    for wanted in {1, 2, 3, size}:
        count = est.shared_predicates(len(patterns), first, second, rank=wanted)
        values = {**numbered(len(patterns), first, second), "r": wanted}
        yield from shared_by_rank.statement.at(f"rank {wanted}", values, left=count)


Pattern = tuple[int, ...]

recoding = page.claim(
    "duckling.recoding",
    "Recoding the features changes which patterns agree, but not how many predicates they share",
    Source(slides=(13, 15, 16, 18)),
    """Which things look alike depends on the features that we choose to describe them. Describe
    people by blindness in the right eye and in the left. Counting the features that agree, someone
    blind in the right eye alone is nearer to the sighted and to the blind than to someone blind in
    the left eye alone. Replace the second feature by "both eyes alike", which loses no information,
    and the two one-eyed people agree on a feature. The count of shared predicates, all that "and",
    "or" and "not" make of the features, is the same under every one-to-one recoding. This is
    computed for the example and tested on up to three features.""",
    uses=[shared_predicates],
)


def features(code: Callable[[Pattern], Pattern], patterns: list[Pattern]) -> list[set[Pattern]]:
    """For each feature of the code and each value, the patterns that have it."""
    pairs = product(range(len(patterns[0])), (0, 1))
    return [{x for x in patterns if code(x)[k] == value} for k, value in pairs]


@recoding.exact
def _() -> Checks:
    """The four kinds of people, under both codes."""
    people: list[Pattern] = list(product((0, 1), repeat=2))
    sighted, left, right, blind = people
    recoded: dict[Pattern, Pattern] = {x: (x[0], int(x[0] == x[1])) for x in people}
    old, new = features(tuple, people), features(recoded.__getitem__, people)
    yield compare("the new codes", list(recoded.values()), "=", [(0, 1), (0, 0), (1, 0), (1, 1)])
    for name, family, expected in (("old", old, [1, 1, 0]), ("new", new, [0, 1, 1])):
        agreeing = [
            est.shared_predicates(people, right, other, predicates=family)
            for other in (sighted, blind, left)
        ]
        about = f"{name} features that right-blind shares with sighted, blind and left-blind"
        yield compare(about, agreeing, "=", expected)
        counts = [
            est.shared_predicates(people, *pair, predicates=family, closure=True)
            for pair in combinations(people, 2)
        ]
        yield compare(f"{name} predicates, for all six pairs", counts, "=", 4)


def all_patterns(size: int) -> list[Pattern]:
    return list(product((0, 1), repeat=size))


@recoding.tested(
    codes=st.integers(1, 3).map(all_patterns).flatmap(st.permutations),
    pair=st.lists(st.integers(0, 7), min_size=2, max_size=2, unique=True),
)
def _(codes: list[Pattern], pair: list[int]) -> Checks:
    """Under a drawn recoding, shared_predicates finds 2^(d - 2) predicates in the closure of the
    features, while the features alone measure the agreement of the codes."""
    patterns = sorted(codes)
    first, second = pair if max(pair) < len(codes) else (0, 1)
    family = features(dict(zip(patterns, codes, strict=True)).__getitem__, patterns)
    both = patterns, patterns[first], patterns[second]
    count = est.shared_predicates(*both, predicates=family, closure=True)
    values = numbered(len(patterns), first, second)
    yield from shared_predicates.statement.at("the shared predicates", values, left=count)
    agreeing = sum(x == y for x, y in zip(codes[first], codes[second], strict=True))
    alone = est.shared_predicates(*both, predicates=family)
    yield compare("the shared features", alone, "=", agreeing)


boolean_closure = page.claim(
    "duckling.boolean-closure",
    "The tie needs every predicate that logic can build from the given ones",
    Source(slides=(18,)),
    """All pairs are equally alike only if every logical combination of the properties counts too.
    Take predicates that tell any two of d patterns apart, and close them under "and", "or" and
    "not". That gives all 2^d predicates, so any two patterns share 2^(d - 2). Without the closure
    the counts can differ. That the closure is everything is tested, for up to five patterns; the
    count is then duckling.shared-predicates.""",
    uses=[shared_predicates],
    erratum=Erratum(
        printed="With any finite set of predicates that tells the patterns apart, every pair "
        "of patterns shares the same number of them.",
        correction="Every pair shares the same number of the predicates in the Boolean closure "
        "of that set.",
        remark="Loose wording, not OCR: the slide before counts all predicates, and that is "
        "surely what is meant.",
    ),
)


@boolean_closure.counterexample
def _() -> Checks:
    """The predicates {1} and {1, 2} tell the patterns 1, 2 and 3 apart."""
    patterns, family = [1, 2, 3], [{1}, {1, 2}]
    near, far = (est.shared_predicates(patterns, 1, other, predicates=family) for other in (2, 3))
    yield refuted(compare("what 1 shares with 2, against what it shares with 3", near, "=", far))
    closed = [
        est.shared_predicates(patterns, *pair, predicates=family, closure=True)
        for pair in combinations(patterns, 2)
    ]
    yield compare("in the closure, the three pairs share", closed, "=", 2)


def closure(family: Iterable[Iterable[int]], patterns: Iterable[int]) -> set[frozenset[int]]:
    """Apply "neither ... nor", which can express the other connectives, until nothing is new."""
    everything, closed = frozenset(patterns), set(map(frozenset, family))
    while new := {everything - (p | q) for p, q in product(closed, repeat=2)} - closed:
        closed |= new
    return closed


@boolean_closure.tested(
    patterns=shuffled(5), family=st.lists(st.sets(st.integers(0, 4)), min_size=1, max_size=5)
)
def _(patterns: list[int], family: list[set[int]]) -> Checks:
    """shared_predicates agrees with a closure built connective by connective. Once the family
    tells all patterns apart, the count is 2^(d - 2)."""
    first, second = patterns[:2]
    family = [predicate & set(patterns) for predicate in family]
    count = est.shared_predicates(patterns, first, second, predicates=family, closure=True)
    built = sum({first, second} <= predicate for predicate in closure(family, patterns))
    yield compare("the count in the closure", count, "=", built)
    for x, y in combinations(patterns, 2):
        if all((x in predicate) == (y in predicate) for predicate in family):
            family.append({x})
    yield compare(
        "the size of the closure", len(closure(family, patterns)), "=", 2 ** len(patterns)
    )
    count = est.shared_predicates(patterns, first, second, predicates=family, closure=True)
    values = numbered(len(patterns), first, second)
    yield from shared_predicates.statement.at("the shared predicates", values, left=count)
