import zipfile

import pytest

from parsing_core.saving import shipped_models

SHIPPED = {**shipped_models("korean_parser"), **shipped_models("khasi_chunker")}


@pytest.mark.parametrize("name", ["ud", "sejong", "khasi"])
def test_shipped_networks_use_no_argument_that_colabs_keras_lacks(name):
    config = zipfile.ZipFile(SHIPPED[name] / "network.keras").read("config.json")
    assert b"GlorotUniform" in config
    assert b"input_axes" not in config
