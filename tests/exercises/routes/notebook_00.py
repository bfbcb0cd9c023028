import statistics

ROUTES = {
    "00-typical-price": lambda bikes: statistics.median(
        row.selling_price for row in bikes.itertuples() if row.year > 2014
    ),
}
