"""read_table on text files, one small file for each kind that people save."""

import io
import re

import bs4.dammit
import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from lessons_lib.data import tables
from lessons_lib.data.tables import numbers, read_table
from lessons_lib.errors import LessonsError

NAN = float("nan")
CLEAN = "name,price,weight\nCafé £,1200,1.5\nBeta,30,22.25\nGamma,-4,0.5\n"
TABLE = pd.DataFrame(
    {"name": ["Café £", "Beta", "Gamma"], "price": [1200, 30, -4], "weight": [1.5, 22.25, 0.5]}
)
SEMICOLONS = CLEAN.replace(",", ";")
EUROPEAN = SEMICOLONS.replace(".", ",")


@pytest.fixture
def read(tmp_path):
    def write_and_read(content, **options):
        file = tmp_path / "table.csv"
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(file, **options)

    return write_and_read


SAME_TABLE = {
    "clean": CLEAN,
    "semicolons": SEMICOLONS,
    "decimal commas": EUROPEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "tabs and decimal commas": EUROPEAN.replace(";", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "sep line": "sep=;\r\n" + EUROPEAN,
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "Windows-1252": CLEAN.encode("windows-1252"),
    "UTF-16": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "doubled line ends": CLEAN.replace("\n", "\r\r\n"),
    "no last line end": CLEAN.strip(),
    "separate accents": CLEAN.replace("é", "e\u0301"),
    "no-break spaces": CLEAN.replace(" ", "\xa0"),
    "padding": CLEAN.replace(",", " , "),
    "all quoted": re.sub(r"[^,\n]+", r'"\g<0>"', CLEAN),
    "quoted decimal commas": re.sub(r"(\d+)\.(\d+)", r'"\1,\2"', CLEAN),
    "title": "Prices\n" + CLEAN,
    "title with a comma": "Prices, 2021\n" + CLEAN,
    "title with as many commas": "Prices, North, by weight\n" + CLEAN,
    "title with a comma above semicolons": "Prices, 2021\n" + EUROPEAN,
    "padded title": "Prices,,\n,,\n" + CLEAN,
    "title of two lines in quotes": '"Prices\nof things",,\n' + CLEAN,
    "export details": "Report,Prices\nMade,2021-03-04\nRows,3\n\n" + CLEAN,
    "the World Bank's details": '"Source","WDI",\n\n"Updated","2023-03-01",\n\n' + CLEAN,
    "group names": "Item,Measures,\n" + CLEAN,
    "units": CLEAN.replace("weight\n", "weight\n,EUR,kg\n"),
    "units with a blank": CLEAN.replace("weight\n", "weight\n,,(kg)\n"),
    "ruled-off footnotes": CLEAN + "=====\nFootnotes\n1 - Rounded.\n",
    "many comments": "# a remark, and more\n" * 300 + CLEAN,
    "empty rows": "\n\n" + CLEAN.replace("\nBeta", "\n\n,,\n  \nBeta") + "\n\n",
    "bare commas": CLEAN + ",,\n" * 500,
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators below the header": CLEAN.replace("5\n", "5,\n"),
    "one row with spare separators": CLEAN.replace("22.25", "22.25,,,"),
    "empty first column": re.sub(r"(?m)^(?=.)", ",", CLEAN),
    "footnote": CLEAN + "Source: our own survey, 2021\n",
    "footnotes after a gap": CLEAN + ",,\nProvisional,,\nAll rights reserved,,\n",
    "row count": CLEAN + "(3 rows affected)\n",
    "totals": CLEAN + "Total,1226,24.25\n\nSource: us\n",
    "two files joined, each with its mark": CLEAN.replace("Beta", "\ufeffname,price,weight\nBeta"),
    "code fence": "```csv\n" + CLEAN + "```\n",
    "thousands commas": CLEAN.replace("1200", '"1,200"'),
    "thousands points": EUROPEAN.replace("1200", "1.200"),
    "thousands spaces": EUROPEAN.replace("1200", "1\u202f200"),
    "currency": CLEAN.replace("1200", '"$1,200"').replace("30", "$30").replace("-4", "($4)"),
    "typographic minus": CLEAN.replace("-", "−"),
    "pandas' index": TABLE.to_csv(),
    "pandas' index, filtered": TABLE.set_axis([17, 4, 90]).to_csv(),
    "pandas' index, twice": pd.read_csv(io.StringIO(TABLE.to_csv())).to_csv(),
    "write.csv2": '"";"name";"price";"weight"\n"1";"Café £";1200;1,5\n"2";"Beta";30;22,25\n'
    '"3";"Gamma";-4;0,5\n',
    "write.table": '"name" "price" "weight"\n"1" "Café £" 1200 1.5\n"2" "Beta" 30 22.25\n'
    '"3" "Gamma" -4 0.5\n',
}


@pytest.mark.parametrize("kind", SAME_TABLE)
def test_gives_the_same_table_as_the_clean_file(read, kind):
    assert_frame_equal(read(SAME_TABLE[kind]), TABLE)


COLUMNS = {
    "Sales, 2021\nmonth,sales\n1,10\n2,20\n": {"month": [1, 2], "sales": [10, 20]},
    "Sales,2021\nmonth,sales\nMay,10\n": {"month": ["May"], "sales": [10]},
    "Sales, North\nmonth,sales\nMay,10\nJune,2\n": {"month": ["May", "June"], "sales": [10, 2]},
    "Staff, 2021\nname,city\nAnn,Rome\n": {"name": ["Ann"], "city": ["Rome"]},
    "Staff, North\nname,city\nAnn,Rome\n": {"name": ["Ann"], "city": ["Rome"]},
    "Staff,North\n\nName,Day\nAnn,3 May\n": {"Name": ["Ann"], "Day": ["3 May"]},
    "Poll, North\nSex,Vote\n" + "F,Yes\nM,No\n" * 4: {
        "Sex": ["F", "M"] * 4,
        "Vote": ["Yes", "No"] * 4,
    },
    "Staff\nname, city\nAnn, Rome\n": {"name": ["Ann"], "city": ["Rome"]},
    "Staff\nName,City\nAnn,Rome\n": {"Name": ["Ann"], "City": ["Rome"]},
    'Name\n"Smith, John"\n"Doe, Jane"\n': {"Name": ["Smith, John", "Doe, Jane"]},
    "date of birth\n3 May 2020\n14 June 1999\n": {"date of birth": ["3 May 2020", "14 June 1999"]},
    'x,note\n1,"a\n,\nb"\n,\n2,c\n': {"x": [1, 2], "note": ["a\n,\nb", "c"]},
    'p,x\n"$1,000",1\n"$20,005.50",2\n$0.05,3\n': {"p": [1000, 20005.5, 0.05], "x": [1, 2, 3]},
    '"Name, first",City\nAnn,Rome\nBo,Oslo\n': {
        "Name, first": ["Ann", "Bo"],
        "City": ["Rome", "Oslo"],
    },
    "Name, first;City\nAnn;Rome\nBo;Oslo\n": {
        "Name, first": ["Ann", "Bo"],
        "City": ["Rome", "Oslo"],
    },
    "x,net\n1,(5.5)\n2,(3)\n3,7\n": {"x": [1, 2, 3], "net": [-5.5, -3, 7]},
    "x,se\n1,(0.5)\n2,(0.3)\n": {"x": [1, 2], "se": ["(0.5)", "(0.3)"]},
    "name, city\nAnn,Rome\nBo,Oslo\n": {"name": ["Ann", "Bo"], "city": ["Rome", "Oslo"]},
    'state,cases\nND,"118,491"\nOR,536\n': {"state": ["ND", "OR"], "cases": [118491, 536]},
    'x,price\n1,"1,75,000"\n2,"45,000"\n': {"x": [1, 2], "price": [175000, 45000]},
    "a;b\n1,234;2,5\n5,678;3\n": {"a": [1.234, 5.678], "b": [2.5, 3]},
    "a;b\n1,234;2.5\n5,678;3\n": {"a": [1234, 5678], "b": [2.5, 3]},
    "lat;sum\n48.85;2,5\n45.76;3\n": {"lat": [48.85, 45.76], "sum": [2.5, 3]},
    "a\tb\n1.234\t1\n5.678\t2\n": {"a": [1.234, 5.678], "b": [1, 2]},
    'a,picks\n1.5,"1,2"\n2.5,"1,3"\n': {"a": [1.5, 2.5], "picks": ["1,2", "1,3"]},
    "id,tags\n1,a;b\n2,c;d\n": {"id": [1, 2], "tags": ["a;b", "c;d"]},
    "rate,cost\n12%,5 €\n7.5 %,6 €\n": {"rate": [12, 7.5], "cost": [5, 6]},
    "cost,x\n$5,1\n$6,2\n€7,3\n": {"cost": ["5", "6", "€7"], "x": [1, 2, 3]},
    "code,x\n007,0\n120,0.5\n,1\n": {"code": ["007", "120", NAN], "x": [0, 0.5, 1]},
    "id,x\n12345678901234567,1\n,2\n": {"id": ["12345678901234567", NAN], "x": [1, 2]},
    "id,x\n123456789012345678901,1\n5,2\n": {"id": ["123456789012345678901", "5"], "x": [1, 2]},
    "id,x\n12345678901234567,1e20\n5,2\n": {"id": [12345678901234567, 5], "x": [1e20, 2]},
    "day,x\n9/1/2021,1\n07/30/2020,2\n": {"day": ["9/1/2021", "07/30/2020"], "x": [1, 2]},
    "day;x\n01.02.2021;1,5\n3.4.21;2\n": {"day": ["01.02.2021", "3.4.21"], "x": [1.5, 2]},
    '"","g","y"\n"1","OR",NA\n"2",NA,2\n': {"g": ["OR", NAN], "y": [NAN, 2]},
    '"","x"\n"1",5\n"2",6\n': {"x": [5, 6]},
    '"","mpg"\n"Fiat",32\n"Volvo",21\n': {"column_1": ["Fiat", "Volvo"], "mpg": [32, 21]},
    ",sales\n2019,5\n2021,6\n": {"column_1": [2019, 2021], "sales": [5, 6]},
    "pool,x\nNone,1\nNA,2\nLarge,3\n": {"pool": ["None", NAN, "Large"], "x": [1, 2, 3]},
    "continent,x\nEU,1\nNA,2\n,3\n": {"continent": ["EU", "NA", NAN], "x": [1, 2, 3]},
    "x,y\n1,?\n2,.\n3,4\n4,n/a\n": {"x": [1, 2, 3, 4], "y": [NAN, NAN, 4, NAN]},
    "x,y\n1,2\nNA,NA\n3,4\n": {"x": [1, NAN, 3], "y": [2, NAN, 4]},
    "x,ok\n1,TRUE\n,\n2,FALSE\n": {"x": [1, 2], "ok": [True, False]},
    'x,note\n1,"a,\n\n""b"""\n2,"c\nd e"\n': {"x": [1, 2], "note": ['a,\n\n"b"', "c\nd e"]},
    'x,size\n1,5" disk\n2,3" disk\n': {"x": [1, 2], "size": ['5" disk', '3" disk']},
    "a,b,c\n1,2\n3,4,5\n": {"a": [1, 3], "b": [2, 4], "c": [NAN, 5]},
    "name,x\nAl,1\nBo Li,\n": {"name": ["Al", "Bo Li"], "x": [1, NAN]},
    "firm,x\nBP,5\nEni,3\nTotal,6\n": {"firm": ["BP", "Eni", "Total"], "x": [5, 3, 6]},
    " x ,x,x_2,\n1,2,3,4\n": {"x": [1], "x_3": [2], "x_2": [3], "column_4": [4]},
    'Price (INR),class,exit(),"a ""b"""\n1,2,3,4\n': {
        "Price (INR)": [1],
        "class": [2],
        "exit()": [3],
        'a "b"': [4],
    },
    "land,2019,2020\nChad,..,..\nPeru,1,2\n": {
        "land": ["Chad", "Peru"],
        "2019": [NAN, 1],
        "2020": [NAN, 2],
    },
    "GDP\n2019;2020\n5;6\n7;8\n": {"2019": [5, 7], "2020": [6, 8]},
    "0,1\n0.5,1.5\n2.5,3.5\n": {"0": [0.5, 2.5], "1": [1.5, 3.5]},
    "1,2\n2,4\n3,5\n": {"column_1": [1, 2, 3], "column_2": [2, 4, 5]},
    "5.1,iris\n4.9,iris\n": {"column_1": [5.1, 4.9], "column_2": ["iris", "iris"]},
    "x   y\n 1  2.5\n10  3.5\n": {"x": [1, 10], "y": [2.5, 3.5]},
    "'x' 'y'\n1 2\n3 4\n": {"x": [1, 3], "y": [2, 4]},
    "name,city,x\nAl,Rome\nBo,Oslo\nCy,Bern,5\n": {
        "name": ["Al", "Bo", "Cy"],
        "city": ["Rome", "Oslo", "Bern"],
        "x": [NAN, NAN, 5],
    },
    "x,y\n1,12345678901234567890\n2,0.5\n": {"x": [1, 2], "y": [12345678901234567890.0, 0.5]},
    "s\tn\nND\t118,491\nOR\t536\n": {"s": ["ND", "OR"], "n": [118491, 536]},
    "x\ty\n1\t5\t2\n2\t3\t4\n": {"x": [5, 3], "y": [2, 4]},
    '"a","b"\n"1","2",\n"2","4",\n': {"a": [1, 2], "b": [2, 4]},
    'a,b\r\n1,"x\r\ny"\r\n': {"a": [1], "b": ["x\ny"]},
    "mark,fee,year\nGood,12,2019\nPoor,95,2021\nAverage,7,2020\n": {
        "mark": ["Good", "Poor", "Average"],
        "fee": [12, 95, 7],
        "year": [2019, 2021, 2020],
    },
    "name,x\nAl,3\nBo,5\nMax,5\n": {"name": ["Al", "Bo", "Max"], "x": [3, 5, 5]},
    "name,x,y\nAl Li,1,2\nBo Wu,3,4\nDi van Dam\n": {
        "name": ["Al Li", "Bo Wu", "Di van Dam"],
        "x": [1, 3, NAN],
        "y": [2, 4, NAN],
    },
    "Name,Mark\n\nAl,ill\nBo,6\nCy,7\n": {"Name": ["Al", "Bo", "Cy"], "Mark": ["ill", "6", "7"]},
    ",crop\n0,5\n1,6\n2,8\n3,7\n": {"column_1": [0, 1, 2, 3], "crop": [5, 6, 8, 7]},
    "item,cost\nfig,2\npear,five\nkiwi,3\n": {
        "item": ["fig", "pear", "kiwi"],
        "cost": ["2", "five", "3"],
    },
    ",crop\n0,5\n5,6\n20,7\n": {"column_1": [0, 5, 20], "crop": [5, 6, 7]},
    "ID,Pets?,,Age\n,Cat,Dog,Response\n17,Cat,,young\n12,,Dog,old\n": {
        "ID": [17, 12],
        "Pets? Cat": ["Cat", NAN],
        "Pets? Dog": [NAN, "Dog"],
        "Age": ["young", "old"],
    },
    ",May,,June,\ntown,low,high,low,high\nEly,1,2,3,4\n": {
        "town": ["Ely"],
        "May low": [1],
        "May high": [2],
        "June low": [3],
        "June high": [4],
    },
    "# Gauge\n#\n# day  mm\n   1  6.5\n   2  7.5\n": {"day": [1, 2], "mm": [6.5, 7.5]},
    'x\ty z\n1.   4\t"a b"\n2.5  5\t"c"\n': {"x": [1, 2.5], "y": [4, 5], "z": ["a b", "c"]},
    'id,home\n1,"1 Main St\nYork, UK"\n': {"id": [1], "home": ["1 Main St\nYork, UK"]},
    "lot,item,n\n1,A,10\n1,B,20\n1,Total,30\n2,A,5\n2,B,6\n2,Total,11\n": {
        "lot": [1, 1, 2, 2],
        "item": ["A", "B", "A", "B"],
        "n": [10, 20, 5, 6],
    },
    "id,name,age\n1,Al,30\n2,Bo,41\n3\n": {
        "id": [1, 2, 3],
        "name": ["Al", "Bo", NAN],
        "age": [30, 41, NAN],
    },
    "height\n170\n165\n": {"height": [170, 165]},
    "Heights\n\nheight\n170\n165\n": {"height": [170, 165]},
    "height\n1,7\n1,65\n2\n": {"height": [1.7, 1.65, 2]},
    "bike name\nClassic 350\nPulsar 150\n": {"bike name": ["Classic 350", "Pulsar 150"]},
}


@pytest.mark.parametrize("content", COLUMNS)
def test_reads_these_columns(read, content):
    assert_frame_equal(read(content), pd.DataFrame(COLUMNS[content]))


REFUSED = {
    "": "empty",
    "\ufeff": "empty",
    " \n\n,,\n": "empty",
    "name,price\n": "Line 1 .*no rows of data",
    "name,price\n,\n": "no rows of data",
    "a;b\n1;7\n2;1,234\n": "'b' holds '1,234' in row 2.*decimal=",
    "a;b\n1;1.234\n2;950\n": "'b' holds '1.234' in row 1.*decimal=",
    "a,b\n1,2\nSmith, J,4\n5,6\n": "Line 3 .*'4' has no column.*quotation marks",
    "a,b\n1,2,3\n4,5,6\n": "Line 2 .*'3' has no column",
    "x,y\n1,5,2,5\n3,5,4,5\n": "Line 2 .*'2' has no column",
    'a,b\n1,x\n2,"y\n3,z\n': "Line 3 .*never closed",
    'a,b\n1,"x\n2,y\n3,"z"\n': "Line 2 .*never closed",
    "dose,10,20,50\nAl,1,2,3\nBo,4,5,6\n": "Line 1 .*names or a row of data",
    "150,4,setosa\n5.1,3.5,0\n4.9,3.0,1\n": "Line 1 .*names or a row of data",
    "id,y\n1,2,5\n2,3,5\n": "Line 2 .*'5' has no column",
    "Staff, North\nName,City\nAnn,Rome\nBo,Oslo\n": "Line 1 .*a title or the column names",
    "Name\nSmith, John\nDoe, Jane\nLi, Bo\n": "Line 1 .*a title, or the name of one column",
    "item,cost\nx,2\ny,4\n\ntown,staff\nN,6\nS,8\n": "second table, from line 5 .*header=5",
    "item,cost\nx,2\ny,4\n\ntown,a,b\nN,6,1\nS,8,2\nE,1,1\n": "second table, from line 5",
    "name,town\nAl,York\nBo,Hull\n\npet,kind\nRex,Dog\nTom,Cat\n": "second table",
    "item,cost\nx,2\ny,4\ntown,staff\nN,6\nS,8\n": "second table, from line 4 .*header=4",
    "Item,Cost,N\nA,2,1\nB,4,2\nTown,Staff,Cars\nN,6,1\nS,8,2\n": "second table, from line 4",
    "a,b\n1,2\n3,4\nQ1,Q2\n5,6\n7,8\n": "second table, from line 4",
    "Name,Mark\n\nAl,Sick\nBo,6\nCy,7\n": "Line 1 .*a title or the column names",
    "Details,Values\nitem,price\npen,2.5\nink,3\n": "Line 1 .*a title or the column names",
    "Title,GDP\nOut,12-05-2022\nNext,30 June\nNotes,\n1955,486\n1956,494\n1957,503\n": (
        "header=False"
    ),
    "a,b\na,b\n": "no rows of data",
    'shop,town,n\nA,Ely,1\nB,",2\nC,",3\n': "Line 3 .*ditto",
    'shop,town,k,n\nA,Ely,x,1\nB,",",2\nC,Hull,y,3\n': "Line 3 .*ditto",
    'item,size,n\nA,"big,1\nB,12",2\nC,small,3\n': "Line 2 .*stray quotation mark",
    "Title,Output\nUnit,Coal\n2001,4\n2002,5\n": "header=False",
    "home street address\n12 High Street\n3 Low Road\n": "one value or 3.*sep=",
    "This is not a table.\nJust some text.\n": "sentences",
    "Hello, this is a letter.\nIt holds no data, sorry.\n": "sentences",
    "<!DOCTYPE html>\n<html>a,b\n1,2</html>": "web page",
    '[{"a": 1, "b": 2},\n{"a": 3, "b": 4}]': "JSON",
    '{\n "a": [1, 2],\n "b": [3, 4]\n}': "JSON",
    "Dear all,\nThe data will follow soon, I hope, by post.\nPlease do not wait up for it.\n": (
        "sentences"
    ),
    b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR": "not a table",
    b"a,b\n\x81\x8d,1\n": "save it as CSV UTF-8",
}


@pytest.mark.parametrize("content", REFUSED)
def test_refuses_with_the_cause(read, content):
    with pytest.raises(LessonsError, match=f"table.csv.*{REFUSED[content]}"):
        read(content)


@pytest.mark.parametrize(("decimal", "value"), [(",", 1.234), (".", 1234)])
def test_decimal_settles_an_ambiguous_mark(read, decimal, value):
    assert read("a;b\n1;1,234\n", decimal=decimal)["b"].tolist() == [value]


@pytest.mark.parametrize(
    ("content", "options", "columns"),
    [
        ("dose,10,20\nAl,1,2\n", {"header": 1}, {"dose": ["Al"], "10": [1], "20": [2]}),
        ("a,b\nx,2\n\nc,d\nN,6\nS,8\n", {"header": 1}, {"a": ["x"], "b": [2]}),
        ("a,b\nx,2\n\nc,d\nN,6\nS,8\n", {"header": 4}, {"c": ["N", "S"], "d": [6, 8]}),
        ("t,h\nsec,km\n1,2\n", {"header": [1, 2]}, {"t sec": [1], "h km": [2]}),
        (
            "Title,Output\nUnit,Coal\n2001,4\n",
            {"header": False},
            {"column_1": [2001], "column_2": [4]},
        ),
        (
            "Al,Ely\nBo,York\n",
            {"header": False},
            {"column_1": ["Al", "Bo"], "column_2": ["Ely", "York"]},
        ),
        ("a b c\n1 High St\n", {"sep": " "}, {"a": [1], "b": ["High"], "c": ["St"]}),
        ("a b c\n1 High St\n", {"sep": ","}, {"a b c": ["1 High St"]}),
        ("Name\nLi, Bo\nDoe, Jo\n", {"sep": ";"}, {"Name": ["Li, Bo", "Doe, Jo"]}),
        ("a:b\n1:2\n", {"sep": ":"}, {"a": [1], "b": [2]}),
    ],
)
def test_an_option_settles_the_reading(read, content, options, columns):
    assert_frame_equal(read(content, **options), pd.DataFrame(columns))


@pytest.mark.parametrize(
    "options", [{"header": 0}, {"header": 9}, {"header": "x"}, {"sep": ", "}, {"decimal": ";"}]
)
def test_a_bad_option_is_named(read, options):
    with pytest.raises(LessonsError, match=next(iter(options))):
        read(CLEAN, **options)


SHOPS = "area,shop,sales\nN,A,10\nN,B,20\nS,C,60\n"


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("Shops\n" + SHOPS + "Source: us\n", r"line 1 \('Shops'\), above.*line 6 .*below"),
        (SHOPS + "Total,,90\nAverage,,30\nSD,,26.5\n", "lines 5 .*, 6 .*, 7 .*summing up"),
        (SHOPS + "All shops,,90\nStd. dev.,,26.5\n", "lines 5 .*, 6 .*summing up"),
        (SHOPS + ",,90\n", "line 5 .*summing up"),
        (SHOPS.replace("S,", "N Total,,30\nS,") + "S Total,,60\nGrand Total,,90\n", "4 .*6 .*7 "),
        (SHOPS.replace("S,", "area,shop,sales\nS,"), "line 4 .*repeating the names"),
        (SHOPS.replace("sales\n", "sales\n(code),(code),(in £)\n"), "line 2 "),
        (
            SHOPS.replace("sales\n", 'sales\nWhere?,Which?,Sold\n"{""ImportId"":1}",{},{}\n'),
            "2 .*3 ",
        ),
        (",area,shop,sales\n0,N,A,10\n1,N,B,20\n2,S,C,60\n", "column of row numbers"),
    ],
)
def test_one_line_says_what_was_left_out(read, capsys, content, said):
    clean = read(SHOPS)
    assert not capsys.readouterr().out
    table = read(content)
    assert_frame_equal(table, clean)
    assert capsys.readouterr().out == table.attrs["left_out"] + "\n"
    assert re.search(said, table.attrs["left_out"])


LONG = "code,n,label\n" + "".join(f"{100 + i},{i},07/01 x\n" for i in range(30_000))


def test_a_leading_zero_late_in_a_long_file_keeps_its_column_as_text(read):
    table = read(LONG + "007,1,z\n")
    assert table["code"].iloc[[0, -1]].tolist() == ["100", "007"]
    assert table["n"].dtype == "int64"


@pytest.mark.parametrize("late", ["00007", '"00007"', " 00007 "])
def test_a_late_code_is_noticed_even_if_another_column_has_the_same_one(read, late):
    table = read("zip,lot,n\n" + "00007,7,7\n" * 300 + f"00007,{late},7\n")
    assert table.iloc[[0, -1]].to_numpy().tolist() == [["00007", "7", 7], ["00007", "00007", 7]]


def test_a_table_below_a_long_preamble_is_not_taken_for_one_column(read):
    text = "".join(f"Setting {n}: on\n" for n in range(150)) + "a,b\n" + "1,2.5\n" * 40
    with pytest.raises(LessonsError, match=r"Line 151 .*header="):
        read(text)
    assert read(text, header=151).to_dict("list") == {"a": [1] * 40, "b": [2.5] * 40}


@pytest.mark.parametrize("cell", ["1,5", "Bo Li", '"Li, Bo"', "3 May 2020"])
def test_one_long_column_stays_one(read, cell):
    assert read("x\n" + f"{cell}\n" * 200).shape == (200, 1)


def test_a_long_row_late_in_a_long_file_is_named(read):
    with pytest.raises(LessonsError, match=r"Line 30002 .*'4' has no column"):
        read(LONG + "1,2,3,4\n5,6,7\n")


def test_a_long_row_is_found_where_pandas_starts_a_new_piece(read):
    with pytest.raises(LessonsError, match="Line 262146"):
        read("a,b,c\n" + "1,2,3\n" * 2**18 + "1,2,3,4\n1,2,3\n")


@pytest.mark.parametrize("cell", [" z", "z ", '" z"', '"z "', ' "z"', "z\xa0"])
def test_padding_late_in_a_long_file_is_removed(read, cell):
    table = read(LONG + f'1,2,"a, b"\n3,4,{cell}\n')
    assert table["label"].tolist()[-2:] == ["a, b", "z"]


def test_a_late_space_before_a_quoted_comma_shifts_nothing(read):
    assert read(LONG + '3, "4,000", z\n').iloc[-1].tolist() == [3, 4000, "z"]


def test_late_oddities_in_a_long_file_are_read(read):
    table = read((LONG + '1,"2,500",é ,,\n').encode("windows-1252"))
    assert table.iloc[-1].tolist() == [1, 2500, "é"]


def test_a_late_decimal_comma_settles_earlier_points(read):
    table = read("a;b\n" + "1.250;3\n" * 500 + "900;3,5\n")
    assert table.iloc[[0, -1]].to_numpy().tolist() == [[1250, 3], [900, 3.5]]


@pytest.mark.parametrize(
    ("content", "row", "value"),
    [
        ("x,y\n1,2\n2,4\n3,five\n4,4\n5,5\n", 3, "five"),
        ("x,y\nAl,lots\nBo,4\nCy,5\nDi,4\nEd,5\n", 1, "lots"),
        ("x,y\nAl,2\nBo,4\n\nCy,lots\nDi,4\nEd,5\n", 3, "lots"),
        ("x;y\n1;1,5\n2;2,5\n3;kaputt\n", 3, "kaputt"),
        ('x,y\n1,"118,491"\n2,"2,000"\n3,#DIV/0!\n', 3, "#DIV/0!"),
        ('x,y\n1,"118,491"\n2,"1,5"\n3,7\n', 2, "1,5"),
        ('x,y\n1,"118,491"\n2,"1,5"\n3,"2,300"\n4,"1,5"\n5,7\n', 2, "1,5"),
        ("x,y\n1,2\n2,inf\n", 2, "inf"),
        ("x,y\n" + "1,2\n" * 270_000 + "1,oops\n", 270_001, "oops"),
    ],
    ids=range(9),
)
def test_a_stray_is_named_by_column_row_and_value(read, content, row, value):
    with pytest.raises(LessonsError, match=f"'y'.* row {row} holds '{value}'"):
        numbers(read(content), "y")


def test_numbers_keeps_gaps_and_converts_codes_and_truth_values(read):
    table = read("month,ok\n01,TRUE\n,FALSE\n")
    np.testing.assert_array_equal(numbers(table, "month"), [1, NAN])
    assert numbers(table, "ok").tolist() == [1, 0]
    with pytest.raises(LessonsError, match=r"no column 'day'.*month"):
        numbers(table, "day")


@pytest.mark.parametrize("seed", range(40))
def test_a_random_table_survives_any_way_of_saving_it(read, seed):
    random = np.random.default_rng(seed)
    rows = int(random.choice([3, 8, 150]))
    table = pd.DataFrame(
        {
            "count": random.integers(-5, 5000, rows),
            "size, cm": random.integers(0, 9999, rows) + 0.25,
            "kind": random.choice(["a, b", "c;d", 'the "e"', "None", "two\nlines"], rows),
            "code": [f"{code:04}" for code in random.integers(0, 999, rows)],
        }
    ).sample(frac=1, axis=1, random_state=seed)
    separator, decimal = [",.", ";.", ";,", "\t.", "\t,"][seed % 5]
    text = table.to_csv(sep=separator, decimal=decimal, index=seed % 3 == 0, lineterminator="\n")
    title = random.choice(["", "Survey\n", "Survey, 2021\n\n"])
    encoding = random.choice(["utf-8", "utf-8-sig", "utf-16"])
    assert_frame_equal(read((title + text).encode(encoding)), table)


@pytest.mark.parametrize("seed", range(12))
def test_random_prices_keep_every_digit_and_sign(read, seed):
    random = np.random.default_rng(seed)
    cents = random.integers(-999, 1000, 400) * 10 ** random.integers(0, 9, 400)
    gain, loss = [("${}", "(${})"), ("{} €", "−{} €"), ("Rs. {}", "-Rs. {}")][seed % 3]
    marks = str.maketrans(",.", [",.", ".,", " ,", "'."][seed % 4])
    amounts = (f"{abs(amount) / 100:,.2f}".translate(marks) for amount in cents)
    rows = map(str.format, np.where(cents < 0, loss, gain), amounts)
    table = read("price;x\n" + "".join(f"{row};1\n" for row in rows))
    np.testing.assert_array_equal(table["price"], cents / 100)


def test_decoding_never_asks_chardet(read, monkeypatch):
    monkeypatch.setattr(bs4.dammit, "_chardet_dammit", lambda _: pytest.fail("asked chardet"))
    assert_frame_equal(read(CLEAN.encode("windows-1252")), TABLE)
    with pytest.raises(LessonsError):
        read(b"a,b\n\x81,1\n")


def test_names_a_missing_file_and_a_folder(tmp_path):
    with pytest.raises(LessonsError, match=r"no file .*absent\.csv"):
        read_table(tmp_path / "absent.csv")
    (tmp_path / "Houses.csv").touch()
    with pytest.raises(LessonsError, match=r"Did you mean 'Houses\.csv'"):
        read_table(tmp_path / "house.xlsx")
    with pytest.raises(LessonsError, match="is a folder"):
        read_table(tmp_path)


def test_refuses_too_many_columns(read):
    with pytest.raises(LessonsError, match="over 30,000 columns"):
        read(("1," * 30_001 + "\n") * 2)


def test_finds_a_file_in_the_home_folder(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    (tmp_path / "mine.csv").write_text(CLEAN, encoding="utf-8")
    assert_frame_equal(read_table("~/mine.csv"), TABLE)


def test_refuses_a_file_past_the_limit_without_opening_it(read, monkeypatch):
    monkeypatch.setattr(tables, "MAX_BYTES", 10)
    monkeypatch.setattr(tables.Path, "read_bytes", lambda *_, **__: pytest.fail("opened the file"))
    with pytest.raises(LessonsError, match="the limit is"):
        read(CLEAN)
