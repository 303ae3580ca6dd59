"""Finding an outside model's files on this computer, and downloading them."""

import re
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from seqlens.errors import SeqlensError
from seqlens.model.checkpoint import CONFIG
from seqlens.model.pretrained import checks
from seqlens.model.pretrained.names import PretrainedName
from seqlens.storage import read_json

# Settings, tokenizers and safetensors. No code and no pickle is ever fetched.
_WANTED = re.compile(r"[\w.-]+\.(json|model|spm)|merges\.txt|model(-\d+-of-\d+)?\.safetensors")

OnProgress = Callable[[int, int], None]  # bytes done, and in all


class Download(NamedTuple):
    """What a model that has passed the checks would take to fetch."""

    name: PretrainedName
    sizes: dict[str, int]  # by file

    @property
    def size(self) -> int:
        return sum(self.sizes.values())


def local_folder(name: PretrainedName) -> Path | None:
    """The model's folder, or its whole copy in the Hub's cache. The network is not asked."""
    if name.folder:
        return name.folder
    checks.require_library()
    from huggingface_hub import try_to_load_from_cache

    with suppress(SeqlensError, ValueError):  # a part of it, or no valid name
        config = try_to_load_from_cache(name.repository, CONFIG, revision=name.revision)
        if isinstance(config, str):
            folder = Path(config).parent
            checks.check_files(name.place, [file.name for file in folder.iterdir()])
            return folder
    return None


def plan_download(name: PretrainedName) -> Download:
    """Ask the Hub about a model. Only its small config.json is fetched."""
    checks.require_library()
    import huggingface_hub as hub

    repository, revision = name.repository, name.revision
    with _explained(name):
        listing = hub.model_info(repository, revision=revision).siblings or ()
        files = [file.rfilename for file in listing]
        config = read_json(Path(hub.hf_hub_download(repository, CONFIG, revision=revision)))
        checks.check_kind(repository, config)
        checks.check_files(repository, files)
        # The weights come last, so a copy that has them is whole.
        wanted = sorted(filter(_WANTED.fullmatch, files), key=lambda file: file in checks.WEIGHTS)
        urls = {file: hub.hf_hub_url(repository, file, revision=revision) for file in wanted}
        sizes = {file: hub.get_hf_file_metadata(url).size or 0 for file, url in urls.items()}
    checks.check_memory(repository, config, sum(sizes.values()))
    return Download(name, sizes)


def download(plan: Download, on_progress: OnProgress) -> None:
    """`on_progress` is called in this thread, whichever threads the library downloads in."""
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    name, done = plan.name, 0

    class Counter(tqdm):  # type: ignore[misc]
        def __init__(self, *_: Any, **__: Any) -> None:
            super().__init__(disable=True)

        def update(self, n: float | None = 1) -> None:
            nonlocal done
            done += int(n or 0)

    def fetch() -> None:
        for file in plan.sizes:
            hf_hub_download(name.repository, file, revision=name.revision, tqdm_class=Counter)

    pool = ThreadPoolExecutor(1)
    work = pool.submit(fetch)
    pool.shutdown(wait=False)
    while wait([work], timeout=0.2).not_done:
        on_progress(min(done, plan.size), plan.size)
    with _explained(name):
        work.result()
    on_progress(plan.size, plan.size)


def download_aloud(name: PretrainedName) -> None:
    """Download a model, with its size and a bar on standard error."""
    from rich import console, progress

    plan, screen = plan_download(name), console.Console(stderr=True)
    screen.print(f"Downloading {name.repository}: {plan.size / 1e6:,.0f} MB", highlight=False)
    columns = progress.BarColumn(), progress.DownloadColumn(), progress.TimeRemainingColumn()
    with progress.Progress(*columns, console=screen, transient=True) as bars:
        task = bars.add_task("", total=plan.size)
        download(plan, lambda done, _: bars.update(task, completed=done))


@contextmanager
def _explained(name: PretrainedName) -> Iterator[None]:
    try:
        yield
    except SeqlensError:
        raise
    except Exception as error:  # the library passes on the errors of its HTTP client too
        status = getattr(getattr(error, "response", None), "status_code", None)
        if status in (401, 403, 404):
            reason = (
                "there is no such folder, and the Hub has no such model or does not give it out"
            )
        else:
            reason = (str(error).strip() or type(error).__name__).splitlines()[0].rstrip(".")
        raise SeqlensError(f"{name.place} cannot be downloaded: {reason}.") from None
