"""Makes the student's own modules importable from their compiled statements."""

import marshal
import sys
from collections.abc import Callable, Mapping, Sequence
from importlib.machinery import ModuleSpec
from types import CodeType, ModuleType

from lemmata.checker.sandbox.messages import Statement

Execute = Callable[[CodeType, ModuleType], None]


class OwnModules:
    """A finder and loader for `sys.meta_path`, which hands each statement to `execute`."""

    def __init__(self, modules: Mapping[str, Sequence[Statement]], execute: Execute) -> None:
        self._modules, self._execute = modules, execute
        sys.meta_path.insert(0, self)

    def close(self) -> None:
        sys.meta_path.remove(self)
        for name in self._modules:
            sys.modules.pop(name, None)

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        is_package = any(other.startswith(f"{name}.") for other in self._modules)
        if is_package or name in self._modules:
            return ModuleSpec(name, self, is_package=is_package)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__
        module.__file__ = f"{name.rpartition('.')[2]}.py"
        for code, _ in self._modules.get(name, ()):
            self._execute(marshal.loads(code), module)

    def new_module(self, name: str) -> ModuleType:
        """An empty module to run the graded file in, even if a library has taken its name."""
        module = ModuleType(name)
        module.__package__ = name.rpartition(".")[0]
        if any(other.startswith(f"{name}.") for other in self._modules):
            module.__package__, module.__path__ = name, []
        sys.modules.setdefault(name, module)
        return module
