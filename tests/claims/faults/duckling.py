from tests.claims.faulty import fault


@fault("shared_predicates", "duckling.shared-predicates")
def forgets_the_predicate_that_holds_of_everything(real):
    def count(patterns, first, second, *, rank=None, **options):
        return real(patterns, first, second, rank=rank, **options) - (rank in (None, patterns))

    return count
