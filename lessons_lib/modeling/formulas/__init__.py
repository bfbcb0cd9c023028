"""From a formula to numbers: `parsing` finds its terms, and `design` multiplies them out."""
