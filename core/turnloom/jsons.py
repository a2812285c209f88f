"""JSON text. orjson is several times faster, but is not pure Python, so the light install goes without it."""

import json
from importlib.util import find_spec
from typing import Any

JSONDecodeError = json.JSONDecodeError
"""orjson's is a subclass."""

if find_spec("orjson"):
    import orjson

    loads: Any = orjson.loads

    def dumps(data: object, sort_keys: bool = False) -> bytes:
        """Compact UTF-8. Raises TypeError for what is not plain data."""
        # With no `default`: orjson would turn a Ctrl-C inside that callback into a TypeError.
        return orjson.dumps(data, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_SORT_KEYS * sort_keys)

else:

    def loads(text: str | bytes) -> Any:
        try:
            data = json.loads(text)
            dumps(data)  # it refuses what JSON lacks, as NaN is
        except JSONDecodeError:
            raise
        except (ValueError, TypeError, RecursionError) as error:
            raise JSONDecodeError(str(error), "", 0) from None
        return data

    def dumps(data: object, sort_keys: bool = False) -> bytes:
        try:
            compact = {"separators": (",", ":"), "ensure_ascii": False, "allow_nan": False}
            return json.dumps(data, sort_keys=sort_keys, **compact).encode()  # type: ignore[arg-type]
        except (ValueError, RecursionError) as error:
            raise TypeError(str(error)) from None
