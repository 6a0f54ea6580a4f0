from tests.claims.faulty import fault


@fault("jackknife", "jackknife.mean")
def deletes_by_value(real):
    def jackknife(data, statistic, **options):
        distinct = sorted(set(data))
        groups = [distinct.index(value) for value in data] if len(distinct) > 1 else None
        return real(data, statistic, groups=groups)

    return jackknife
