import matplotlib.pyplot as plt
import pytest


@pytest.fixture
def no_figures_left():
    plt.switch_backend("agg")
    yield
    plt.close("all")
