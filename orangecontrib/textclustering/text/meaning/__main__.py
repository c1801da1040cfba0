"""Download a sentence model: python -m orangecontrib.textclustering.text.meaning [NAME]"""

import sys

from ...base.errors import InputError
from .hub import ENGLISH
from .models import download

try:
    print(download(sys.argv[1] if len(sys.argv) > 1 else ENGLISH).name, "is on this computer.")
except InputError as error:
    sys.exit(f"Error: {error}")
