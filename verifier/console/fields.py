"""Types for what requests name, held to what either database can look up."""

from typing import Annotated

from pydantic import Field

from verifier.model.item import MAX_ID, MAX_URL

_NO_NUL = r"^[^\x00]*$"
LAST_SEQ = 2**53

Id = Annotated[str, Field(min_length=1, max_length=MAX_ID, pattern=_NO_NUL)]
Text = Annotated[str, Field(max_length=MAX_URL, pattern=_NO_NUL)]
Seq = Annotated[int, Field(ge=0, le=LAST_SEQ)]
# Where a page of stories ended; see `Place`.
Cursor = Annotated[str, Field(pattern=r"^-?[0-9]{1,15}(\.[0-9]{1,20})?_[0-9]{1,18}$")]
