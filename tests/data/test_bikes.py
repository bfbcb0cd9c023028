import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

from lessons_lib import load_bikes
from lessons_lib.data.bikes import bikes_table
from lessons_lib.data.sources import BIKES, locate
from lessons_lib.errors import LessonsError

HEADER = "name,selling_price,year,seller_type,owner,km_driven,ex_showroom_price"
COLUMNS = ["log_km_driven", "log_selling_price", *HEADER.split(",")]
CLEAN = f"""{HEADER}
Vélo Comet 125,41000,2016,Individual,1st owner,23100,61250.5
Alder Swift,118491,2019,Dealer,1st owner,900,
Birch Tourer,15500,2008,Individual,3rd owner,88000,47000
"""


@pytest.mark.real_data
def test_the_real_table_is_the_lectures(r_values, capsys):
    bikes = load_bikes()
    assert (len(bikes), list(bikes)) == (1061, COLUMNS)
    assert bikes.attrs == {"source": BIKES.name, "stand_in": False}
    line = np.polyfit(bikes["log_km_driven"], bikes["log_selling_price"], 1)
    assert_allclose(line[::-1], r_values["lecture_1"]["coefficients"]["estimate"], rtol=1e-8)
    assert capsys.readouterr() == ("", "")


@pytest.mark.real_data
def test_the_real_file_reads_the_same_by_its_path():
    assert_frame_equal(load_bikes(locate(BIKES)), load_bikes())


def test_changing_a_table_leaves_the_next_one_alone(no_real_data):
    first = bikes_table()
    expected = first.copy()
    first.loc[0, ["year", "name"]] = 1, "changed"
    first["extra"] = first.attrs["extra"] = 1
    assert_frame_equal(bikes_table(), expected)
    assert "extra" not in bikes_table().attrs


def test_a_users_file_gains_the_logs_and_is_named_without_its_folder(saved, capsys):
    bikes = load_bikes(str(saved(CLEAN)))
    assert list(bikes) == COLUMNS
    assert_allclose(np.exp(bikes.iloc[:, :2]), [[23100, 41000], [900, 118491], [88000, 15500]])
    assert bikes.attrs == {"source": "my data.csv", "stand_in": False}
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN.replace(HEADER, HEADER.upper()), "utf-8"),
        (CLEAN.replace(HEADER, HEADER.title().replace("_", " ").replace(",", " , ")), "utf-8"),
        (CLEAN.replace(",", ";").replace(".", ","), "windows-1252"),
        (CLEAN.replace(",", "\t").replace("\n", "\r\n"), "utf-16"),
        (f"Bikes, 2020\n\n{CLEAN},,,,,,\n", "utf-8-sig"),
        (CLEAN.replace("118491", '"118,491"'), "utf-8"),
    ],
    ids=["upper case", "padded", "semicolons", "tabs", "title", "thousands"],
)
def test_other_ways_to_save_it_give_the_same_table(saved, text, encoding):
    expected = load_bikes(saved(CLEAN))
    assert_frame_equal(load_bikes(saved(text, encoding)), expected)


def test_a_saved_table_loads_again_with_fresh_logs(saved):
    bikes = load_bikes(saved(CLEAN))
    stale = bikes.assign(log_km_driven=0).iloc[:, ::-1]
    assert_frame_equal(load_bikes(saved(stale.to_csv())), bikes)


def test_only_price_and_distance_are_needed_and_other_columns_are_kept(saved):
    bikes = load_bikes(saved("colour,km_driven,selling_price\nred,10,\nblue,20,300\n"))
    assert list(bikes) == [*COLUMNS[:2], "selling_price", "km_driven", "colour"]
    assert pd.isna(bikes["log_selling_price"]).tolist() == [True, False]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (",900,", ",0,", "km_driven.*row 2.* 0 "),
        ("15500", "-5", "selling_price.*row 3.* -5 "),
        (",900,", ",lots,", "km_driven.*row 2.*lots"),
        (",900,", ",inf,", "km_driven.*row 2.*inf"),
        ("2008", "old", "year.*row 3.*old"),
        ("km_driven", "miles", "no km_driven column.*miles"),
        ("ex_showroom_price", "Selling Price", "both 'selling_price' and 'Selling Price'"),
    ],
)
def test_a_bad_file_is_explained(saved, old, new, message):
    with pytest.raises(LessonsError, match=message):
        load_bikes(saved(CLEAN.replace(old, new)))
