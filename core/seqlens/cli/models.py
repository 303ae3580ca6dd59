"""`seqlens models`."""

from seqlens.errors import DamagedError


def models() -> None:
    """List the shipped and the trained models."""
    from seqlens.model.loaders import load_model
    from seqlens.model.registry import list_models

    listings = list_models()
    width = max((len(listing.name) for listing in listings), default=0)
    for name, folder, kind in listings:
        try:
            model = load_model(folder)
            size = f"{model.parameter_count / 1e6:.2f} M parameters"
            facts = f"{model.data.corpus}; {model.describe()}; {size}"
        except DamagedError as error:
            facts = f"damaged: {error}"
        print(f"{name:<{width}}  {kind:<7}  {facts}")
