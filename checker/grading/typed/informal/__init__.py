"""Finds the plain maths, or the chosen options, in an answer that is written with words.

`phrases` turns numbers and operations in words into symbols, `tokens` tells words from maths, and
`clauses` groups the tokens. From the clauses, `extraction` takes the answer to a formula, number or
witness, and `table_rows` takes a table. `options` reads a choice. Nothing here gives a mark.
"""
