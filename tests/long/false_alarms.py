"""Check the stored outputs under five sets of settings that must not matter.

python -m tests.long.false_alarms [ROUNDS]
"""

import os
import subprocess
import sys

SETTINGS = [
    {"OPENBLAS_NUM_THREADS": "1"},
    {"OPENBLAS_NUM_THREADS": "2"},
    {"LC_ALL": "de_DE.UTF-8", "TZ": "Pacific/Auckland"},
    {"LC_ALL": "C", "TZ": "America/Los_Angeles", "COLUMNS": "40"},
    {"OPENBLAS_CORETYPE": "Nehalem", "OMP_NUM_THREADS": "1"},
]
STORED = [
    "notebooks",
    "tests/notebooks/test_course_checks.py::test_its_text_exercises_and_explorers",
]

if __name__ == "__main__":
    failures = 0
    for setting in SETTINGS * (int(sys.argv[1]) if sys.argv[1:] else 2):
        command = [sys.executable, "-m", "pytest", "-q", "--no-skips", *STORED]
        run = subprocess.run(command, env=os.environ | setting, capture_output=True, text=True)
        print(setting, run.stdout if run.returncode else run.stdout.splitlines()[-1], flush=True)
        failures += run.returncode != 0
    sys.exit(failures)
