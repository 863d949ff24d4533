import numpy as np
import pytest

from corewin_py import Instruction


@pytest.mark.parametrize("kind", [int, np.int8, np.uint8, np.int64])
def test_an_instruction_built_from_numbers_has_a_text(kind):
    instruction = Instruction(*map(kind, (0, 6, 1, 0, 3, 79)))
    assert instruction.text(80) == "MOV.I $0, <-1"
    assert instruction.text(8000) == "MOV.I $0, <79"
