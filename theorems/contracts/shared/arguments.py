"""The arguments that several contracts share, with the names that people give them."""

from theorems.contracts.model import Argument

DATA = Argument(
    "data",
    "data x xs sample values observations obs arr array a dataset vals samples series y d v",
    required=True,
    stems="data values observations",
)
STATISTIC = Argument(
    "statistic",
    "statistic stat func fn f function estimator fun statfunc statfunction statfn theta "
    "functional metric agg aggregate reducer measure g t",
    stems="stat statistic func fn function estimator",
)
N_RESAMPLES = Argument(
    "n_resamples",
    "n_resamples B n_boot n_bootstrap n_bootstraps n_boots num_resamples resamples n_iterations "
    "n_iter iterations iters n_reps reps replicates replications repeats repetitions n_rounds "
    "num_rounds rounds n_draws draws trials n_sim R n_splits times num_samples n_samples samples "
    "n_rep n_b n_bs n_times n_sample count size n m k",
    stems="boot boots bootstrap bootstraps resample resamples resamplings iter iters iterations "
    "rep reps replicates replications repeats repetitions rounds draws trials runs sims "
    "simulations",
)
SAMPLE_SIZE = Argument("sample_size", "sample_size resample_size n_samples size n m")
SEED = Argument(
    "seed",
    "seed random_state rng random_seed generator gen rs prng rand rnd random",
    stems="seed rng",
)
SHUFFLE = Argument("shuffle", "shuffle shuffled randomize randomise permute", stems="shuffle")
FOLDS = Argument(
    "k",
    "k n_folds n_splits num_folds folds cv k_folds k_fold n_fold num_splits splits parts v m",
    stems="fold folds splits parts",
)

LEARNER = Argument(
    "learner",
    "learner estimator model clf classifier regressor base_estimator base_learner base est "
    "algorithm algo factory fit train fit_predict trainer learn",
    required=True,
    stems="learner estimator model clf classifier regressor factory fit",
)
FEATURES = Argument(
    "X",
    "X features data inputs xs X_train train_X points samples rows dataset examples patterns "
    "instances training_data training_inputs feats predictors A",
    required=True,
    stems="x features inputs",
)
LABELS = Argument(
    "y",
    "y labels targets target ys y_train train_y label classes outputs response outcomes t d",
    required=True,
    stems="y labels targets",
)
QUERIES = Argument("X_test", "X_test test_X X_new X_query queries test_data X_pred X_eval test")
PREDICT = Argument("predict", "predict predict_fn predict_func predictor", on_demand=True)
LOSS = Argument("loss", "loss loss_fn loss_func loss_function error_fn error_func")
METRIC = Argument(
    "metric",
    "metric scoring scorer score_fn score_func scoring_func score metric_fn",
    on_demand=True,
)
LEARNING_RATE = Argument(
    "learning_rate", "learning_rate lr eta eta0 alpha rate rho step step_size l_rate mu"
)
CONFIDENCE = Argument(
    "confidence",
    "confidence confidence_level conf conf_level level ci alpha cl coverage significance "
    "percent pct interval prob probability width mass p",
    stems="confidence conf level ci alpha coverage significance",
)
