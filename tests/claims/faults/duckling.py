from tests.claims.faulty import fault


@fault("shared_predicates", "duckling.shared-predicates")
def forgets_the_predicate_that_holds_of_everything(real):
    def count(patterns, first, second, *, rank=None, **options):
        return real(patterns, first, second, rank=rank, **options) - (rank in (None, patterns))

    return count


@fault("shared_predicates", "duckling.shared-by-rank")
def leaves_the_pair_out_of_the_rank(real):
    return lambda *args, rank: real(*args, rank=rank + 2)


@fault("shared_predicates", "duckling.recoding", "duckling.boolean-closure")
def ignores_the_closure(real):
    return lambda *args, closure=False, **options: real(*args, **options)


@fault("shared_predicates", "duckling.boolean-closure")
def takes_any_closure_to_be_every_predicate(real):
    return lambda patterns, first, second, **options: real(patterns, first, second)
