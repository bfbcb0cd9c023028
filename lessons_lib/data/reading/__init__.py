"""The steps of `read_table`, which `text` runs in order.

`layout` finds the table, with `lines` and `header`. `rows` has pandas read it, and `survey` counts
what pandas could lose. `words` and `numbers` read the columns that were kept as typed.
`workbook` turns an .xlsx file into text first.
"""
