"""Homework: handing it out, recording answers, and marking them without running anything.

An `assignment` becomes a `handout`, in which `homework` leaves `records`. `grade` then reads the
`submissions`, finds their `owners`, does the `marking` on each student's `variant`, lays the
`sheet` over the `results`, and writes the `feedback`, the `class_page` and the `gradebook`.
"""
