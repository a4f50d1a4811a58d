"""The site's settings over a throwaway data folder, so that no test or check touches a user's data."""

import atexit
import os
import shutil
import tempfile

_folder = tempfile.mkdtemp(prefix="causalplan-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
for _name in ("REDIS_URL", "DATABASE_URL", "CAUSALPLAN_URL", "CAUSALPLAN_DEBUG"):
    os.environ.pop(_name, None)
os.environ["OMP_NUM_THREADS"] = "1"  # torch's threads spin, and would starve the servers under test
os.environ.update(CAUSALPLAN_DATA=_folder, CAUSALPLAN_LLM="HuggingFaceTB/SmolLM2-135M-Instruct")

from webapp.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
