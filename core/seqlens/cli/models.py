"""`seqlens models`."""

from typing import TYPE_CHECKING, Annotated

import typer

from seqlens.errors import DamagedError, SeqlensError
from seqlens.model.config import PRETRAINED

if TYPE_CHECKING:
    from seqlens.model.registry import Listing

_OUTSIDE = f"{PRETRAINED}NAME"


def models(
    add: Annotated[
        str | None, typer.Option(metavar=_OUTSIDE, help="Offer a Hugging Face model in the app.")
    ] = None,
    remove: Annotated[
        str | None, typer.Option(metavar=_OUTSIDE, help="Offer it no longer. Its files stay.")
    ] = None,
) -> None:
    """List the shipped, the trained and the added models."""
    from seqlens.model.loaders import open_pretrained
    from seqlens.model.pretrained import added_models
    from seqlens.model.pretrained.names import PretrainedName
    from seqlens.model.registry import list_models

    if remove:
        if remove not in added_models.added():
            raise SeqlensError(f"{remove} has not been added. Give the name as it is listed.")
        added_models.remove(remove)
    if add:
        added_models.add(PretrainedName.parse(add), open_pretrained(add, may_download=True).data)
    listings = list_models()
    width = max((len(listing.name) for listing in listings), default=0)
    for listing in listings:
        print(f"{listing.name:<{width}}  {listing.kind:<7}  {_facts(listing)}")


def _facts(listing: "Listing") -> str:
    from seqlens.model.checkpoint import read_training_data
    from seqlens.model.loaders import load_model

    try:
        if listing.kind == "outside":  # it may take gigabytes to load
            return " to ".join(read_training_data(listing.folder).language_names)
        model = load_model(listing.folder)
    except DamagedError as error:
        return f"damaged: {error}"
    return (
        f"{model.data.corpus}; {model.describe()}; {model.parameter_count / 1e6:.2f} M parameters"
    )
