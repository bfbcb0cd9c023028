"""The steps of `read_table`, which `text` runs in order. A `workbook` is first made text.

One rule guides them: the `body` is the run of `lines` that share a `shape`, the `header` stands
just above it, and whatever else the file holds (`extras`) is named as left out.
"""
