"""Finding an outside model's files on this computer, and downloading them."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from seqlens.errors import SeqlensError
from seqlens.model.checkpoint import CONFIG
from seqlens.model.pretrained import checks
from seqlens.model.pretrained.library import quiet, require_library
from seqlens.model.pretrained.names import PretrainedName
from seqlens.storage import home, read_json, write_bytes

# Settings, tokenizers and safetensors. No code and no pickle is ever fetched.
_WANTED = re.compile(r"[\w.-]+\.(json|model|spm)|merges\.txt|model(-\d+-of-\d+)?\.safetensors")
_CONVERTER = "SFconvertbot"  # the Hub's own account that turns pickles into safetensors

OnProgress = Callable[[int], None]  # bytes done


class Download(NamedTuple):
    """What a model that has passed the checks would take to fetch."""

    name: PretrainedName
    sizes: dict[str, int]  # by file
    conversion: str | None = None  # the pull request that holds its safetensors, if only one does

    @property
    def size(self) -> int:
        return sum(self.sizes.values())


def local_folder(name: PretrainedName) -> Path | None:
    """The model's folder, or its whole copy in the Hub's cache. The network is not asked."""
    if name.folder:
        return name.folder
    require_library()
    from huggingface_hub import try_to_load_from_cache

    for revision in (name.revision, *_known_conversion(name)):
        with suppress(SeqlensError, ValueError):  # a part of it, or no valid name
            config = try_to_load_from_cache(name.repository, CONFIG, revision=revision)
            if isinstance(config, str):
                checks.check_folder(name.place, Path(config).parent)
                return Path(config).parent
    return None


def plan_download(name: PretrainedName) -> Download:
    """Ask the Hub about a model. Only its small config.json is fetched, and nothing is written."""
    require_library()
    import huggingface_hub as hub

    repository, revision, conversion = name.repository, name.revision, None
    with _with_plain_errors(name):
        files = _file_hashes(repository, revision)
        config = read_json(Path(hub.hf_hub_download(repository, CONFIG, revision=revision)))
        checks.check_kind(repository, config)
        if not revision and not checks.has_weights(files):
            revision = conversion = _find_conversion(repository, files)
            files = _file_hashes(repository, revision)
        checks.check_files(repository, files)
        # The weights come last, so a copy that has them is whole.
        wanted = sorted(filter(_WANTED.fullmatch, files), key=lambda file: file in checks.WEIGHTS)
        urls = {file: hub.hf_hub_url(repository, file, revision=revision) for file in wanted}
        sizes = {file: hub.get_hf_file_metadata(url).size or 0 for file, url in urls.items()}
    checks.check_memory(repository, config, sum(sizes.values()))
    return Download(name, sizes, conversion)


def download(plan: Download, on_progress: OnProgress) -> None:
    """Download a model in this thread, which Ctrl-C can stop. Others may call `on_progress`."""
    from huggingface_hub import hf_hub_download

    name, before = plan.name, 0
    with _with_plain_errors(name):
        for file, size in plan.sizes.items():
            meter = _progress_class(on_progress, before, size)
            revision = plan.conversion or name.revision
            hf_hub_download(name.repository, file, revision=revision, tqdm_class=meter)
            before += size
            on_progress(before)
    if plan.conversion:
        _conversion_file(name).parent.mkdir(parents=True, exist_ok=True)
        write_bytes(_conversion_file(name), plan.conversion.encode())


def download_aloud(name: PretrainedName) -> None:
    """Download a model, with its size and a bar on standard error."""
    from rich import console, progress

    plan, screen = plan_download(name), console.Console(stderr=True, highlight=False)
    origin = f", from the Hub's conversion to safetensors in {plan.conversion}"
    size = f"{plan.size / 1e6:,.0f} MB{origin * bool(plan.conversion)}"
    screen.print(f"Downloading {name.repository}: {size}", soft_wrap=True)
    columns = progress.BarColumn(), progress.DownloadColumn(), progress.TimeRemainingColumn()
    with progress.Progress(*columns, console=screen, transient=True) as bars:
        task = bars.add_task("", total=plan.size)
        download(plan, lambda done: bars.update(task, completed=done))


def _file_hashes(repository: str, revision: str | None) -> dict[str, str | None]:
    """Each file, with the hash of its content."""
    from huggingface_hub import model_info

    files = model_info(repository, revision=revision, files_metadata=True).siblings or ()
    return {file.rfilename: file.blob_id for file in files}


def _find_conversion(repository: str, files: dict[str, str | None]) -> str | None:
    """The converter's pull request for today's pickles. Anyone else's could hold other weights."""
    from huggingface_hub import get_repo_discussions

    pickles = {file: blob for file, blob in files.items() if checks.is_pickle(file)}
    wanted: dict[str, Any] = {"discussion_type": "pull_request", "discussion_status": "open"}
    for found in get_repo_discussions(repository, author=_CONVERTER, **wanted) if pickles else ():
        if found.author == _CONVERTER and found.git_reference:
            converted = _file_hashes(repository, found.git_reference)
            if checks.has_weights(converted) and pickles.items() <= converted.items():
                return found.git_reference
    return None


def _conversion_file(name: PretrainedName) -> Path:
    """The file that notes the pull request, so that the model opens offline from then on."""
    return home() / "conversions" / name.repository.replace("/", "--")


def _known_conversion(name: PretrainedName) -> list[str]:
    with suppress(OSError, SeqlensError):
        return [] if name.revision else [_conversion_file(name).read_text("utf-8")]
    return []


def _progress_class(on_progress: OnProgress, before: int, size: int) -> Any:
    """A class of progress bars for one file. Xet opens two, which count the same bytes."""
    from tqdm import tqdm

    furthest = 0

    class Meter(tqdm):  # type: ignore[misc]
        def __init__(self, *_: Any, **__: Any) -> None:
            super().__init__(disable=True)

        def update(self, n: float | None = 1) -> None:
            nonlocal furthest
            self.n += int(n or 0)
            furthest = min(size, max(furthest, self.n))
            on_progress(before + furthest)

    return Meter


@contextmanager
def _with_plain_errors(name: PretrainedName) -> Iterator[None]:
    try:
        with quiet():
            yield
    except SeqlensError:
        raise
    except Exception as error:  # the library passes on the errors of its HTTP client too
        raise SeqlensError(f"{name.place} cannot be downloaded: {_cause(name, error)}.") from None


def _cause(name: PretrainedName, error: BaseException) -> str:
    from huggingface_hub import errors

    if isinstance(error, errors.LocalEntryNotFoundError) and error.__cause__:
        error = error.__cause__
    causes = {
        errors.RevisionNotFoundError: f"it has no revision named {name.revision}",
        errors.GatedRepoError: "it is gated. Accept its terms on its page on the Hub, and then "
        "sign in with `hf auth login`",
        errors.RepositoryNotFoundError: "there is no such folder, and the Hub has no public "
        "model of that name",
        errors.RemoteEntryNotFoundError: "a file that a model needs is missing from it",
        errors.OfflineModeIsEnabled: "HF_HUB_OFFLINE is set",
    }
    for kind, cause in causes.items():
        if isinstance(error, kind):
            return cause
    status = getattr(getattr(error, "response", None), "status_code", None)
    if status == 401:
        return (
            "the Hub does not accept your token. Change or unset HF_TOKEN, or run `hf auth login`"
        )
    if status:
        return f"the Hub answered {status}" + ", so it does not give it out" * (
            status in (403, 404)
        )
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    return f"the connection to the Hub failed ({str(error).strip()[:120] or type(error).__name__})"
