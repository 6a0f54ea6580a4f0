import numpy as np

from tests.claims.faulty import fault


@fault("Bagging", "bagging.ambiguity", "bagging.vote")
def asks_only_the_last_member(real):
    class Last(real):
        def predict(self, X):
            return self.estimators_[-1].predict(X)

    return Last


@fault("Bagging", "bagging.ambiguity")
def takes_the_median(real):
    class Median(real):
        def predict(self, X):
            answers = np.sort([member.predict(X) for member in self.estimators_], axis=0)
            return answers[len(answers) // 2]

    return Median


@fault("Bagging", "bagging.vote")
def rounds_the_mean_label(real):
    class Rounded(real):
        def predict(self, X):
            answers = [member.predict(X) for member in self.estimators_]
            return np.array([round(total / len(answers)) for total in sum(answers)])

    return Rounded


@fault("Bagging", "bagging.unstable")
def ignores_the_size_of_a_resample(real):
    return lambda learner, max_samples=None, **options: real(learner, **options)


@fault("Bagging", "bagging.unstable")
def gives_every_member_the_same_resample(real):
    def bagging(learner, *, n_estimators, max_samples, rng):
        return real(learner, indices=[rng.integers(20, size=max_samples)] * n_estimators)

    return bagging
