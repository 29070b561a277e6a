"""Collects the part of torch that runs. The stock hook adds 200 MB of tests, tools and source."""

from PyInstaller import isolated
from PyInstaller.utils.hooks import PY_DYLIB_PATTERNS, collect_data_files, collect_dynamic_libs


@isolated.decorate
def watch_training() -> tuple[list[str], list[str]]:
    """The torch modules that a training step loads, and those whose source torch reads back."""
    import sys

    opened = set()
    sys.addaudithook(lambda event, details: event == "open" and opened.add(str(details[0])))
    import torch

    network = torch.nn.LSTM(2, 2)
    network(torch.ones(1, 1, 2))[0].sum().backward()
    torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
    files = {
        name: vars(module).get("__file__")
        for name, module in sys.modules.items()
        if name.startswith("torch.")
    }
    return [name for name in files if files[name]], [n for n in files if files[n] in opened]


hiddenimports, read_back = watch_training()
module_collection_mode = dict.fromkeys(read_back, "pyz+py")
warn_on_missing_hiddenimports = False
# torch refuses to load without this program.
datas = collect_data_files("torch", includes=["bin/torch_shm_manager"])
binaries = [
    (source, folder)
    for source, folder in collect_dynamic_libs(
        "torch", search_patterns=[*PY_DYLIB_PATTERNS, "*.so.*"]
    )
    if not source.endswith(("test.so", "_custom_ops.so", "_with_compiler.so"))
]
# torch finds its libraries' folder from their paths, which a link at the top level would change.
bindepend_symlink_suppression = ["**/torch/lib/*.so*"]
