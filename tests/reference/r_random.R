# Writes r_random.json: run `Rscript tests/reference/r_random.R` from the project's root.

numbers <- function(x) paste0("[", paste(sprintf("%.17g", x), collapse = ", "), "]")
record <- function(fields) {
  lines <- sprintf('    "%s": %s', names(fields), sapply(fields, numbers))
  paste0("  {\n", paste(lines, collapse = ",\n"), "\n  }")
}
# A shuffle's first values, and a sum that changes if any two of its values swap.
digest <- function(x) c(head(x, 3), sum((as.numeric(x) * seq_along(x)) %% 1000003))

# Every draw continues one stream, so a call that uses too many numbers spoils all that follow.
stream <- function(seed) {
  set.seed(seed)
  fields <- list(seed = seed, uniform = runif(2, -2, 5), normal = rnorm(2, 10, 3))
  fields$matrix_by_row <- t(matrix(rnorm(6), 2, 3))
  fields$some_without_spread <- c(rnorm(3, 1:3, c(1, 0, 2)), runif(3, 1, c(2, 1, 3)))
  fields$shuffled <- sample(c(10, 20, 30, 40, 50))
  for (n in c(1, 2, 3, 48, 1061, 32768, 32769, 65536, 65537, 140000)) {
    fields[[paste0("sample_", n)]] <- digest(sample(n))
  }
  fields$extremes <- range(rnorm(100000))
  x1 <- rnorm(7)
  x2 <- runif(7)
  y <- rnorm(7, 2 + 7 * x1 - 8 * x2, 2.5)
  fields$simulated_last_row <- cbind(x1, x2, y, rnorm(7), rnorm(7))[7, ]
  record(fields)
}

seeds <- c(0, 1, -1, 20240229, 2147483647, -2147483647)
writeLines(
  c("[", paste(sapply(seeds, stream), collapse = ",\n"), "]"),
  "tests/reference/r_random.json"
)
