"""Choose a penalty's weight by restricted maximum likelihood (REML).

The score can have several minima, and mgcv takes the one that its search comes to, not the lowest.
So this search starts where mgcv's does, and takes the same kind of steps.
"""

from dataclasses import dataclass

import numpy as np

from lessons_lib.modeling.columns import Floats

_LONGEST_STEP = 5
_HALVINGS = 0.5 ** np.arange(30)[:, None]


def starting_weight(data_sizes: Floats, penalty_sizes: Floats) -> float:
    """Return a weight at which the data count for 40% or just more of the average coefficient."""
    weights = data_sizes.mean() / penalty_sizes.mean() * 10.0 ** np.arange(-20, 21)
    shares = np.mean(data_sizes / (data_sizes + weights[:, None] * penalty_sizes), axis=1)
    return float(weights[shares >= 0.4][-1])


@dataclass(frozen=True)
class Reml:
    """A fit to n rows made of separate slopes, each shrunk by weight / (weight + its strength).

    Unshrunk, each explains a sum of squares, and together they leave one unexplained.
    A point is a log weight and a log error variance.
    """

    n: int
    strengths: Floats
    explained: Floats
    unexplained: float

    def search(self, weight: float) -> Floats:
        """Return the point where the score's slope is zero, by Newton's method from this weight."""
        point = np.log([weight, (self.unexplained + self.explained.sum()) / self.n / 10])
        for _ in range(200):
            gradient, hessian = self._derivatives(point)
            if np.all(np.abs(gradient) < 1e-12 * np.array([1, self.n])):
                break
            curvatures, axes = np.linalg.eigh(hessian)
            newton = -axes @ (gradient @ axes / np.abs(curvatures))
            tries = point + _HALVINGS * newton * min(1, _LONGEST_STEP / np.abs(newton).max())
            # Near the minimum the score changes by less than its rounding error.
            options = tries[[np.argmax(self.score(tries) < self.score(point) + 1e-12 * self.n)]]
            if curvatures[0] < 0:
                downhill = point - _HALVINGS * gradient / np.abs(gradient).max()
                options = np.vstack([options, downhill])
            point = options[self.score(options).argmin()]
        return point

    def score(self, points: Floats) -> Floats:
        """Return −2 log(restricted likelihood) at each point, but for a constant."""
        ratio, log_variance = self.strengths / np.exp(points[..., :1]), points[..., 1]
        misfit = (self.unexplained + (1 / (1 + ratio)) @ self.explained) / np.exp(log_variance)
        return np.asarray(misfit + (self.n - 1) * log_variance + np.log1p(ratio).sum(axis=-1))

    def _derivatives(self, point: Floats) -> tuple[Floats, Floats]:
        weight, variance = np.exp(point)
        kept, lost = self.strengths / (self.strengths + weight), weight / (self.strengths + weight)
        misfit = (self.unexplained + lost @ self.explained) / variance
        rises = self.explained * kept * lost / variance
        gradient = [rises.sum() - kept.sum(), self.n - 1 - misfit]
        hessian = [[rises @ (kept - lost) + kept @ lost, -rises.sum()], [-rises.sum(), misfit]]
        return np.array(gradient), np.array(hessian)
