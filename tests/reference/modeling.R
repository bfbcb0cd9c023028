# R's answers for tests/modeling. The tests draw the same tables with RRandom.
# Rscript tests/reference/modeling.R > tests/reference/modeling.json
suppressPackageStartupMessages({ library(mgcv); library(splines) })

numbers <- function(x) sprintf("[%s]", paste(sprintf("%.12g", x), collapse = ", "))
record <- function(...) {
  fields <- lapply(list(...), function(x) {
    if (is.character(x)) sprintf('"%s"', x) else if (length(x) > 1) numbers(x) else sprintf("%.12g", x)
  })
  sprintf("  {%s}", paste(sprintf('"%s": %s', names(fields), fields), collapse = ", "))
}
section <- function(name, records) sprintf('"%s": [\n%s\n]', name, paste(records, collapse = ",\n"))

cross_validate <- function(data, formula, folds) {
  response <- eval(formula[[2]], data)
  sapply(sort(unique(folds)), function(k) {
    fit <- lm(formula, data[folds != k, , drop = FALSE])
    predicted <- suppressWarnings(predict(fit, data[folds == k, , drop = FALSE]))
    sqrt(c(mean(resid(fit)^2), mean((response[folds == k] - predicted)^2)))
  })
}

mixed_table <- function(n) {
  data <- data.frame(x = rnorm(n), z = runif(n, 1, 9), g = sample(rep_len(c("a", "b", "c"), n)))
  data$h <- sample(rep_len(c("p", "q"), n))
  data$flag <- runif(n) < 0.5
  data$count <- sample(rep_len(1:4, n))
  data$date <- as.Date("2020-01-01") + sample(n)
  data$y <- exp(rnorm(n, 0.4 * data$x + 0.1 * data$z + 0.5 * (data$g == "b"), 0.3))
  data
}
formulas <- c(
  "y ~ 1", "y ~ 0", "y ~ .", "y ~ . - date - g", "log(y) ~ .", "flag ~ x + g", "y ~ x - 1",
  "y ~ 0 + g + x", "y ~ 0 + x + flag", "y ~ 0 + x:g", "y ~ 0 + g:h", "y ~ 0 + date", "y ~ g:h",
  "y ~ x * g", "y ~ x:z", "y ~ x + x:z", "y ~ g / x", "y ~ x:g + z", "y ~ g * h + flag * z",
  "y ~ x:z + x:g", "y ~ (x + z + h)^2", "y ~ x * z * h", "y ~ factor(count) + sqrt(z)",
  "y ~ x + I(2 * x) + z + I(x - z) + g", "y ~ z + I(z^2) + I(z^3)", "y ~ I(z^3) + z",
  "y ~ 0 + z + I(z^2)", "y ~ I(z^-1) + I(z^0.5)", "y ~ I((x + z)^2 / 3) + I(x / z)",
  "y ~ poly(z, 4)", "y ~ 0 + poly(z, 2)", "y ~ poly(x, 2) * h", "y ~ poly(x, 2):z",
  "y ~ poly(z, 3, raw = TRUE)", "y ~ 0 + poly(z, 3, raw = TRUE)", "y ~ scale(z):x",
  "y ~ bs(z, df = 5)", "y ~ I(x > 0) + I(flag + (z > 5)) + I(-flag * z)", "y ~ abs(x) + I(g == 'a')"
)
# On a few rows these have aliased columns, so the order and coding of terms matter.
too_rich <- c("y ~ g * h * z", "y ~ x:g + z + g:h + count", "y ~ (x + z + count + g)^2")
formula_records <- function(formulas, seed, n, k) {
  set.seed(seed)
  data <- mixed_table(n)
  folds <- sample(rep_len(1:k, n))
  sapply(formulas, function(text) {
    errors <- cross_validate(data, as.formula(text), folds)
    record(seed = seed, n = n, k = k, formula = text, train = errors[1, ], test = errors[2, ])
  })
}

# The fourth predictor is the sum of the first two.
curve_record <- function(seed, n, p, k) {
  set.seed(seed)
  x <- matrix(rnorm(n * p), n)
  x[, 4] <- x[, 1] + x[, 2]
  y <- rnorm(n, x[, 1] - x[, 3])
  folds <- sample(rep_len(1:k, n))
  errors <- sapply(0:p, function(m) {
    rowMeans(cross_validate(data.frame(y, x[, seq_len(m), drop = FALSE]), y ~ ., folds))
  })
  record(seed = seed, n = n, p = p, k = k, train = errors[1, ], test = errors[2, ])
}

spreads <- list(
  even = function(n) as.numeric(1:n), uniform = function(n) runif(n),
  skewed = function(n) exp(rnorm(n)), tied = function(n) rep_len(as.numeric(1:12), n)
)
truths <- list(
  none = function(u) 0 * u, line = function(u) 3 * u, wave = function(u) sin(6 * u),
  ripple = function(u) sin(20 * u), both = function(u) 4 * u + 0.4 * sin(22 * u)
)
# Rounding decides between two penalties in mgcv. Changing x's units finds the other one.
smoother_record <- function(seed, n, spread, truth, sigma) {
  set.seed(seed)
  x <- spreads[[spread]](n)
  y <- rnorm(n, truths[[truth]]((x - min(x)) / diff(range(x))), sigma)
  at <- min(x) + diff(range(x)) * c(-0.2, seq(0, 1, length.out = 8), 1.2)
  fit_in <- function(unit) {
    fit <- gam(y ~ s(x, bs = "cs"), data = data.frame(x = x * unit, y), method = "REML")
    c(predict(fit, data.frame(x = at * unit), se.fit = TRUE), edf = sum(fit$edf), score = fit$gcv.ubre[[1]])
  }
  one <- fit_in(1)
  for (unit in 1 + 1:20 / 7) {
    other <- fit_in(unit)
    if (abs(other$score - one$score) > 1e-5) break
  }
  record(
    seed = seed, n = n, spread = spread, truth = truth, sigma = sigma, fit = one$fit, se = one$se.fit,
    other_fit = other$fit, other_se = other$se.fit, edf = c(one$edf, other$edf), score = c(one$score, other$score)
  )
}

if (sys.nframe() == 0) {
  smoothers <- read.table(header = TRUE, text = "
    seed    n spread  truth  sigma
       1   10 uniform line   0.5
       2   40 even    none   1
       3  200 uniform line   1
       4  100 tied    wave   0.3
       5  300 skewed  wave   0.5
       6 5000 uniform ripple 0.5
     # The REML score has several minima, and mgcv's search does not end in the lowest.
     128   20 uniform ripple 0.1
     148   20 uniform both   0.1
     158   20 tied    both   0.1
     186   10 uniform wave   0.5
     204   30 even    ripple 0.5
     213   20 skewed  ripple 0.5
     262   14 even    wave   1
     300   60 tied    ripple 1
     # Newton's steps alone would end elsewhere.
     137   14 tied    ripple 0.1
     # The starting point, or the length of a step, decides where the search ends.
    1044   30 uniform both   0.1
    1115   12 uniform ripple 0.5
    1212   30 tied    both   0.1
    1240   20 uniform ripple 0.1
    1492   12 uniform ripple 0.1
     # The two penalties give curves that lie apart.
     264   30 even    wave   1
     275   60 skewed  wave   1
  ")
  cat(sprintf("{\n%s\n}\n", paste(sep = ",\n",
    section("formulas", c(formula_records(formulas, 1, 61, 3), formula_records(too_rich, 7, 14, 3))),
    section("curves", c(curve_record(2, 53, 8, 4), curve_record(3, 12, 15, 3), curve_record(4, 9, 5, 9))),
    section("smoothers", do.call(mapply, c(smoother_record, smoothers)))
  )))
}
