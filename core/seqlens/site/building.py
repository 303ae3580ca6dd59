"""Building the site: its pages, its assets, and the slides that are worked out beforehand."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from seqlens.errors import SeqlensError
from seqlens.lab.feedback import MARKS
from seqlens.lab.handouts import handout_parts
from seqlens.lab.reward import RUNNABLE, SENTENCE
from seqlens.lecture.deck import LANGUAGES, Lecture
from seqlens.model.checkpoint import read_training_data
from seqlens.model.config import DEFAULT_MODEL
from seqlens.model.loaders import load_model
from seqlens.search.translator import Translator
from seqlens.site import bundles
from seqlens.site.assets import FOLDER, Asset, Assets
from seqlens.site.pages import MARK, credits_text, page_html, view_module, worker_script
from seqlens.site.publishing import site_models
from seqlens.site.runtime import Runtime
from seqlens.site.views import SCRIPTS
from seqlens.storage import write_bytes

Progress = Callable[[str, float], None]

_PAGES = {
    "index.html": ("site_lecture", "seqlens: the lecture"),
    "figure.html": ("site_figure", "seqlens: figures"),
    "lab.html": ("site_lab", "seqlens: the lab"),
}
_SERVICE_WORKER, _CREDITS = "service-worker.js", "credits.txt"


def build_site(
    out: Path,
    runtime: Runtime,
    own_models: Sequence[str] = (),
    lecture_folder: Path | None = None,
    progress: Progress = lambda *_: None,
) -> int:
    """Write the site to `out`, and give its size in bytes. An earlier site gives way last."""
    _check_folder(out)
    with TemporaryDirectory() as staging:
        folders = site_models(own_models, Path(staging))
        load = cache(lambda name: Translator(load_model(folders[name]), name))
        lecture = Lecture(lecture_folder, load)
        folders = _needed(folders, lecture, own_models)
        examples = dict(_examples(lecture, progress))
        progress("Packing Python and the models", 0.8)
        assets = Assets(out)
        # Weights hardly shrink, and a higher level takes long over them.
        models = {n: assets.add_bundle(bundles.model(n, f), 1) for n, f in folders.items()}
        languages = {name: read_training_data(folder).languages for name, folder in folders.items()}
    slides = _slides(assets, lecture, examples, models)
    site = _shared(assets, runtime, lecture_folder, slides)
    parts: dict[str, dict[str, Any]] = {
        "index.html": {"names": lecture.names, "slides": slides},
        "figure.html": {"models": models, "languages": languages, "usualModel": DEFAULT_MODEL},
        "lab.html": _lab(models[DEFAULT_MODEL]),
    }
    files = {name: page_html(*_PAGES[name], site | part) for name, part in parts.items()}
    files |= {_SERVICE_WORKER: _service_worker(files.values()), _CREDITS: credits_text(runtime)}
    for name, text in files.items():
        write_bytes(out / name, text.encode())
    assets.remove_stale()
    return sum((out / name).stat().st_size for name in (*files, *assets.addresses))


def _check_folder(out: Path) -> None:
    """Other files may lie beside a site, but none that the build would overwrite."""
    if out.exists() and not out.is_dir():
        raise SeqlensError(f"{out} is a file. Name a folder for the site.")
    taken = [out / name for name in (*_PAGES, _SERVICE_WORKER, _CREDITS) if (out / name).exists()]
    for path in taken:
        if not path.is_file() or MARK.encode() not in path.read_bytes():
            raise SeqlensError(
                f"{path} is not from seqlens, and would be lost. Name another folder."
            )
    if (out / FOLDER).is_file():
        raise SeqlensError(f"{out / FOLDER} is in the way of the site's own. Name another folder.")


def _needed(folders: dict[str, Path], lecture: Lecture, asked: Sequence[str]) -> dict[str, Path]:
    """The models to publish. Of the study's many, only those that a slide or the user names."""
    slides = ((name, lang) for name in lecture.names for lang in LANGUAGES)
    wanted = {*asked, *(model for slide in slides for model in lecture.models(*slide))}
    return {n: f for n, f in folders.items() if n in wanted or not n.startswith("study/")}


def _examples(lecture: Lecture, progress: Progress) -> Iterator[tuple[tuple[str, str], bytes]]:
    for done, name in enumerate(lecture.names):
        progress("Working out the slides", 0.8 * done / len(lecture.names))
        for lang in LANGUAGES:
            yield (name, lang), json.dumps(lecture.slide(name, lang), ensure_ascii=False).encode()


def _slides(
    assets: Assets,
    lecture: Lecture,
    examples: dict[tuple[str, str], bytes],
    models: dict[str, Asset],
) -> dict[str, list[dict[str, Any]]]:
    """For each slide, its example and what Python needs to work it out on another sentence."""
    shipped_file = cache(lambda file: assets.add_bundle(bundles.shipped_files([file])))

    def entry(name: str, lang: str) -> dict[str, Any]:
        used = list(lecture.models(name, lang))
        needs = [*(models[model] for model in used), *map(shipped_file, lecture.files(name))]
        return {"example": assets.add(examples[name, lang]), "models": used, "needs": needs}

    return {lang: [entry(name, lang) for name in lecture.names] for lang in LANGUAGES}


def _shared(
    assets: Assets, runtime: Runtime, lecture: Path | None, slides: dict[str, list[dict[str, Any]]]
) -> dict[str, Any]:
    """The `Site` of site_python.js. It lists every asset, and so is made last."""
    scripts = (*SCRIPTS, "deck", "two_searches")
    views = {name: assets.add(view_module(name).encode()) for name in scripts}
    return {
        "worker": worker_script(),
        "interpreter": assets.add_bundle(runtime.interpreter()),
        "packages": assets.add_bundle([*runtime.libraries(), *bundles.package(lecture)]),
        "views": views,
        "small": [*views.values(), *(s["example"] for each in slides.values() for s in each)],
        "addresses": sorted(assets.addresses),
    }


def _lab(model: Asset) -> dict[str, Any]:
    """The `Lab` of site_lab.js."""
    texts = {"parts": handout_parts(), "marks": MARKS, "sentence": SENTENCE}
    return texts | {"rewarded": RUNNABLE, "model": model}


def _service_worker(pages: Iterable[str]) -> str:
    """A browser installs the script anew, and so keeps the new pages, only if its text changes."""
    script = Path(__file__).with_name("service_worker.js").read_text("utf-8")
    return f"{script}\n// {MARK}: {hashlib.sha256(''.join(pages).encode()).hexdigest()}\n"
