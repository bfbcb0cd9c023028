"""The steps of `read_table`, which `text` runs in order.

`layout` finds the table, `rows` has pandas read it, `survey` counts what pandas could lose, and
`words` and `numbers` read the columns that were kept as typed. `workbook` turns .xlsx into text.
"""
