"""Compiles the Triton kernel that has its file's name, with no GPU.

The kernel's annotations give its signature. With --persistent_worker it serves Bazel's
persistent-worker protocol in JSON: a request on each line of its input, and an answer to each.
"""

import argparse
import ast
import contextlib
import importlib
import io
import json
import linecache
import os
import shutil
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import triton
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource


def parse(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--arch", required=True, help="such as sm_90a or gfx942")
    parser.add_argument("--plane", type=int, default=32, help="the warp or wave size")
    parser.add_argument("--debug", choices=["none", "lines"], default="lines")
    parser.add_argument("--define", action="append", default=[], metavar="NAME=VALUE")
    parser.add_argument("--depfile", type=Path, help="gets the modules that the kernel imports")
    parser.add_argument("--num-warps", type=int, default=4)
    return parser.parse_args(words)


@contextlib.contextmanager
def own_imports(kernel: Path, depfile: Path | None) -> Iterator[None]:
    """Lets a kernel import its neighbours, and forgets them after: a worker outlives edits."""
    linecache.clearcache()
    importlib.invalidate_caches()
    folder, before = str(kernel.resolve().parent), set(sys.modules)
    sys.path.insert(0, folder)
    try:
        yield
    finally:
        sys.path.remove(folder)
        files = []
        for name in set(sys.modules) - before:
            file = getattr(sys.modules[name], "__file__", None)
            if file and not any(map(Path(file).is_relative_to, (sys.prefix, sys.base_prefix))):
                files.append(file.replace(" ", "\\ "))
                del sys.modules[name]
        if depfile:
            depfile.write_text(f"kernel: {' '.join(sorted(files))}\n")


def load_kernel(path: Path) -> Any:
    names: dict[str, Any] = {"__name__": path.stem}
    exec(compile(path.read_bytes(), path.resolve(), "exec"), names)
    if not isinstance(names.get(path.stem), triton.JITFunction):
        sys.exit(f"{path}:1: error: it has no @triton.jit function named {path.stem}")
    return names[path.stem]


def describe(kernel: Any, defines: list[str]) -> Any:
    constants = {each.name: each.default for each in kernel.params if each.is_constexpr}
    for define in defines:
        name, _, value = define.partition("=")
        if name in constants:
            constants[name] = ast.literal_eval(value)
        elif not name.startswith("KARAT_"):
            sys.exit(f"error: the kernel has no tl.constexpr parameter named {name}")
    signature = {
        each.name: "constexpr" if each.is_constexpr else each.annotation_type
        for each in kernel.params
    }
    for name, kind in signature.items():
        if not kind:
            sys.exit(f"error: the parameter {name} needs a type, such as tl.int32")
    return ASTSource(kernel, signature, constants)


def compile_kernel(words: list[str]) -> None:
    options = parse(words)
    triton.knobs.compilation.disable_line_info = options.debug == "none"
    is_nvidia = options.arch.startswith("sm_")
    target = (
        GPUTarget("cuda", int(options.arch.removeprefix("sm_").rstrip("af")), options.plane)
        if is_nvidia
        else GPUTarget("hip", options.arch, options.plane)
    )
    with own_imports(options.input, options.depfile):
        source = describe(load_kernel(options.input), options.define)
        compiled = triton.compile(source, target=target, options={"num_warps": options.num_warps})
    options.output.write_bytes(compiled.asm["ptx"].encode() if is_nvidia else compiled.asm["hsaco"])


def answer(words: list[str]) -> dict[str, int | str]:
    messages = io.StringIO()
    with contextlib.redirect_stdout(messages), contextlib.redirect_stderr(messages):
        try:
            compile_kernel(words)
        except SystemExit as refusal:
            print(refusal.code if isinstance(refusal.code, str) else "")
        except Exception:  # Whatever a kernel raises fails its case alone.
            traceback.print_exc(limit=0)
        else:
            return {"exitCode": 0, "output": messages.getvalue()}
    return {"exitCode": 1, "output": messages.getvalue()}


def serve() -> None:
    # Triton's C++ prints too, and only answers may reach the standard output.
    with os.fdopen(os.dup(sys.stdout.fileno()), "w") as answers:
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        for request in sys.stdin:
            print(json.dumps(answer(json.loads(request)["arguments"])), file=answers, flush=True)


if __name__ == "__main__":
    sys.dont_write_bytecode = True
    # Triton links AMD's code with lld, and does not look for it on the PATH.
    if linker := shutil.which("ld.lld") or shutil.which("ld.lld-22"):
        os.environ.setdefault("TRITON_HIP_LLD_PATH", linker)
    if sys.argv[1:] == ["--persistent_worker"]:
        serve()
    else:
        compile_kernel(sys.argv[1:])
