from rules.notation.olympiad_reader import read_log
from rules.notation.olympiad_syntax import split_logs


def read_logs(text):
    return [read_log(log) for log in split_logs(text)]
