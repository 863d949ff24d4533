"""The assembler, from text to a `Warrior`, and the rules. Pure Python, so that it is quick to import."""

from corewin_py.redcode.analysis import Analysis, Symbol, analyse
from corewin_py.redcode.assembler import assemble, assemble_file, assemble_line
from corewin_py.redcode.diagnostics import AssemblyError, Diagnostic
from corewin_py.redcode.dialect import words
from corewin_py.redcode.equs import expand_equs
from corewin_py.redcode.evaluation import evaluate_text
from corewin_py.redcode.export import hill_file
from corewin_py.redcode.expression import parse_expression
from corewin_py.redcode.files import SourceFile, read_source
from corewin_py.redcode.formatter import format_source
from corewin_py.redcode.hills import redcode_line
from corewin_py.redcode.instruction import Instruction, Mode, Modifier, Opcode
from corewin_py.redcode.library import bundled_paths, find_warrior
from corewin_py.redcode.listing import listing, load_file
from corewin_py.redcode.postfix import ExpressionError
from corewin_py.redcode.refusal import Refusal
from corewin_py.redcode.rules import PRESETS, Rules, RulesError
from corewin_py.redcode.shape import (
    Shape,
    format_address,
    format_number,
    format_shape,
    parse_shape,
    to_number,
    to_point,
)
from corewin_py.redcode.text import terminal_text
from corewin_py.redcode.warrior import SourceBreak, Warrior

__all__ = [
    "PRESETS",
    "Analysis",
    "AssemblyError",
    "Diagnostic",
    "ExpressionError",
    "Instruction",
    "Mode",
    "Modifier",
    "Opcode",
    "Refusal",
    "Rules",
    "RulesError",
    "Shape",
    "SourceBreak",
    "SourceFile",
    "Symbol",
    "Warrior",
    "analyse",
    "assemble",
    "assemble_file",
    "assemble_line",
    "bundled_paths",
    "evaluate_text",
    "expand_equs",
    "find_warrior",
    "format_address",
    "format_number",
    "format_shape",
    "format_source",
    "hill_file",
    "listing",
    "load_file",
    "parse_expression",
    "parse_shape",
    "read_source",
    "redcode_line",
    "terminal_text",
    "to_number",
    "to_point",
    "words",
]
