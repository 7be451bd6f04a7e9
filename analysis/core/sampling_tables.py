"""The tables of any analysis that samples a posterior, and columns that several share."""

from analysis.core.tables import MEDIAN, Table, flag, number, state, text

PARAMETERS = Table(
    "parameters",
    "Each parameter's posterior, with its diagnostics",
    (
        text("parameter", "Its name, as listed under Parameters"),
        state("level", "The state, term or grouping that it belongs to", "text"),
        *MEDIAN,
        number("sd", "The posterior SD"),
        number("ess", "The smaller of the bulk and tail effective sample sizes"),
        number("rhat", "The rank-normalised R-hat"),
    ),
    shareable=True,
)
PRIORS = Table(
    "priors",
    "The priors that were used",
    (
        text("prior", "Its name, for `--prior`"),
        text("value", "As it would be typed"),
        text("meaning", "What it sets"),
    ),
    shareable=True,
)
_TRACED = state("parameter", "One of the six with the largest R-hat", "text")
_CHAIN = number("chain", "The sampler's run")
TRACES = Table(
    "traces",
    "Draws of the parameters that mixed worst",
    (_TRACED, number("draw", "Its place in the chain"), _CHAIN, number("value", "What was drawn")),
    shareable=True,
    large=True,
)
RANKS = Table(
    "ranks",
    "How each chain's draws rank among all",
    (_TRACED, number("bin", "A tenth of the ranks"), _CHAIN, number("share", "Of its draws")),
    shareable=True,
)
OF_SAMPLING = (PARAMETERS, TRACES, RANKS)

SCORES = (
    number("elpd", "The log predictive density of held-out data"),
    number("difference", "From the best model's"),
    number("difference_se", "The standard error of that"),
    number("rank", "1 for the best"),
)
BY_LEAVING_ONE_OUT = (
    text("formula", "The model"),
    *SCORES,
    number("unreliable_units", "Those whose score PSIS-LOO cannot trust"),
    text("verdict", "Of that model's own fit"),
)
SEARCH = (
    number("p_greater", "The probability that the first side is the greater"),
    flag("searched", "Whether it is part of the search for effects"),
    flag("clear", "Whether it survives the whole search"),
    text("replicates", "The independent units that it rests on"),
)
BESIDE_THE_DATA = (
    number("observed", "The same, from the data alone"),
    flag("misfit", "Whether the model misses that"),
)
RANDOM_EFFECT = (
    text("grouping", "Such as the animal"),
    text("term", "The intercept, or a slope"),
    text("level", "Of the grouping"),
    *MEDIAN,
)
