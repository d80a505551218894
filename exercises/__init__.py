"""The exercise bank: a folder per topic and a file per exercise."""
