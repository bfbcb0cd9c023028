"""Finding an explorer by name."""

from importlib import import_module
from pkgutil import iter_modules

from lessons_lib.errors import LessonsError
from lessons_lib.explorers import scenes
from lessons_lib.explorers.scene import Scene


def scene_names() -> list[str]:
    """The name of every explorer."""
    return [module.name.replace("_", "-") for module in iter_modules(scenes.__path__)]


def scene(name: str) -> Scene:
    """The scene that `explore(name)` shows."""
    if name not in scene_names():
        raise LessonsError(f"There is no explorer {name!r}. Try: {', '.join(scene_names())}.")
    found: Scene = import_module(f"{scenes.__name__}.{name.replace('-', '_')}").SCENE
    return found
