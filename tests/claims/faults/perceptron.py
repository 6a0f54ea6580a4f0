from tests.claims.faulty import fault


@fault("Perceptron", "perceptron.convergence")
def stops_after_one_epoch(real):
    return lambda **options: real(**{**options, "max_epochs": 1})
