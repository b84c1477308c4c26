"""What a command needs to reach outside: the store, and the models and the web behind it."""

import os
import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass
from pathlib import Path

from ..compiler.errors import Problem, UnibrowseError
from ..compiler.load import LoadedSpec
from .calling.asking import Asker
from .calling.calls import Calls
from .calling.streaks import Streaks
from .live.http import Http
from .models.registry import Models
from .storage.records import DEFAULT_STORE
from .storage.store import Store

CONTACT_VARIABLE = "UNIBROWSE_CONTACT"
MAKE_ROOM = "if the disk is full, make room, and run again to resume"


@dataclass(frozen=True)
class Services:
    source: LoadedSpec
    store: Store
    calls: Calls
    models: Models
    streaks: Streaks
    asker: Asker
    http: Http


@asynccontextmanager
async def open_services(
    source: LoadedSpec, folder: str | Path | None, offline: bool = False
) -> AsyncIterator[Services]:
    spec = source.spec
    with closing(Store(Path(folder or DEFAULT_STORE))) as store:
        calls = Calls(store, offline, spec.budget)
        http = Http(spec.contact or os.environ.get(CONTACT_VARIABLE) or None, calls)
        try:
            async with Models(spec.models, calls, store, spec.seed) as models:
                streaks = Streaks(calls)
                yield Services(source, store, calls, models, streaks, Asker(source.prompts, models, streaks), http)
        except sqlite3.OperationalError as error:
            problem = Problem(f"the store cannot be used: {error}", store.folder, hint=MAKE_ROOM)
            raise UnibrowseError(str(problem)) from None
        finally:
            await http.close()
