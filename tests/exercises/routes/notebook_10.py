from collections import Counter

from sklearn.impute import SimpleImputer


def fill_gaps(train, test):
    return SimpleImputer(strategy="median").fit(train.to_frame()).transform(test.to_frame())


def rare_share(train, test):
    seen = Counter(train)
    return sum(seen[category] <= 2 for category in test) / len(test)


def error_removed(y_train, y_test, predicted):
    model = sum((y - guess) ** 2 for y, guess in zip(y_test, predicted, strict=True))
    baseline = sum((y - sum(y_train) / len(y_train)) ** 2 for y in y_test)
    return 1 - (model / baseline) ** 0.5


ROUTES = {
    "10-fill-gaps": lambda: fill_gaps,
    "10-rare-share": lambda: rare_share,
    "10-error-removed": lambda: error_removed,
}
