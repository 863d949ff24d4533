"""Every command of the window, in the order of its menus."""

import sys
from dataclasses import dataclass

from PySide6.QtGui import QKeySequence

Standard = QKeySequence.StandardKey
BACK_KEY = "Alt+Left"
MAXIMISE_KEY = "Ctrl+Shift+M"


# Where Qt's Ctrl, which is Cmd there, would clash with a key of the system's. Meta is the Control key.
MACOS_KEYS = {
    "replace": ("Ctrl+Alt+F",),
    "complete": ("Meta+Space", "Alt+Esc"),
    "show_console": ("Meta+`",),
    "follow_next": ("Meta+M",),
    "step": ("Ctrl+F10",),
    "back": ("Ctrl+Shift+F10",),
}
# On many keyboards + needs Shift.
EXTRA_KEYS = {"zoom_in": ("Ctrl+=",)}


def native_text(key: str | Standard | QKeySequence) -> str:
    """A shortcut as this platform writes it."""
    return QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText)


@dataclass(frozen=True)
class Row:
    """One command. `icon` is a name in Material Design Icons."""

    name: str
    text: str
    key: str | Standard = ""
    icon: str = ""
    tip: str = ""
    checkable: bool = False

    def keys(self, platform: str = sys.platform) -> list[QKeySequence]:
        """The shortcuts, starting with the one that the menu shows."""
        own = MACOS_KEYS[self.name] if platform == "darwin" and self.name in MACOS_KEYS else (self.key,)
        return [QKeySequence(key) for key in (*own, *EXTRA_KEYS.get(self.name, ())) if key != ""]


@dataclass(frozen=True)
class Menu:
    """A menu, in which None is a separator. One with no items is filled by its feature."""

    name: str
    text: str
    items: tuple["Row | Menu | None", ...] = ()


FILE = (
    Row("new_warrior", "&New Warrior", Standard.New, "file-plus-outline"),
    Row("open", "&Open Warriors…", Standard.Open, "folder-open-outline", "Add warriors to the battle"),
    Menu("library", "Add from &Library"),
    Row("open_in_editor", "Open in &Editor Only…", "Ctrl+P"),
    Row("add_to_battle", "Add This File to the &Battle", "Ctrl+Shift+A", "sword-cross"),
    None,
    Row("save", "&Save", Standard.Save, "content-save-outline", "Save the warrior in the editor"),
    Row("save_as", "Save &As…", "Ctrl+Shift+S"),
    Row("save_all", "Sa&ve All"),
    Row("export_load_file", "E&xport Load File…"),
    Row("close_file", "&Close File", "Ctrl+W"),
    None,
    Row("new_workspace", "New Wor&kspace", tip="Start again with no warriors"),
    Row("open_workspace", "Open &Workspace…", "Ctrl+Shift+O"),
    Row("save_workspace", "Save Works&pace", "Ctrl+Shift+X"),
    Row("save_workspace_as", "Save Workspace As…"),
    Row("revert_workspace", "Revert Workspace", tip="Open the workspace again as it was last saved"),
    Menu("recent", "&Recent"),
    None,
    Row("quit", "&Quit", "Ctrl+Q"),
)

EDIT = (
    Row("undo", "&Undo", Standard.Undo, "undo"),
    Row("redo", "&Redo", Standard.Redo, "redo"),
    None,
    Row("cut", "Cu&t", Standard.Cut, "content-cut"),
    Row("copy", "&Copy", Standard.Copy, "content-copy"),
    Row("paste", "&Paste", Standard.Paste, "content-paste"),
    Row("select_all", "Select &All", Standard.SelectAll),
    None,
    Row("find", "&Find…", Standard.Find, "magnify"),
    Row("find_next", "Find &Next", "F3"),
    Row("find_previous", "Find Pre&vious", "Shift+F3"),
    Row("replace", "R&eplace…", "Ctrl+H"),
    None,
    Row("toggle_comment", "Toggle Co&mment", "Ctrl+/"),
    Row("format_document", "Format Document", "Ctrl+Shift+I", tip="Line up labels, opcodes and comments"),
    Row("tune_number", "Tune This Num&ber", "Ctrl+K", tip="Make it, or each selected, an EQU to tune"),
    Row(
        "convert_markers",
        "Convert Markers to ;tune",
        tip="Replace other optimisers' markers, such as !(4..100)",
    ),
    Row("complete", "Complete &Word", "Ctrl+Space"),
    Row("rename", "Rename…\tF2", tip="Rename the label or EQU at the cursor, wherever it is used (F2)"),
    Row("go_to_definition", "Go to &Definition", "F12"),
    Row("go_to_line", "Go to &Line…", "Ctrl+L"),
    None,
    Menu(
        "core",
        "Core",
        (
            Row("edit_cell", "&Edit Cell", "F2"),
            Row("fill_core", "&Fill Cells…"),
            Row("put_enemy_here", "&Put the Enemy Here", tip="Load the enemy at this cell, and start again"),
            Row("search_core", "&Search Core…", "Ctrl+Shift+F"),
            None,
            Row("clear_core", "&Clear"),
            Row("randomise_core", "Fill with &Random Numbers"),
        ),
    ),
    None,
    Row("options", "&Options…", "Ctrl+,", "tune-variant", "Rules, limits, early draw and colours"),
)

VIEW = (
    Row("layout_debug", "Deb&ug Layout", "Ctrl+2", "bug-outline", "The layout for debugging a round", True),
    Row("layout_tune", "Tune Lay&out", "Ctrl+3", "chart-line", "The layout for scoring and tuning", True),
    Row("go_back", "Bac&k to the List", BACK_KEY, "arrow-left", "Return to where you opened this round"),
    Row("end_view", "Back to M&y Battle", "Alt+Home", "home-outline", "Stop viewing this round"),
    Row(
        "keep_view", "Make This My Batt&le", tip="Replace your own battle with the round that you are viewing"
    ),
    None,
    Menu("docks", "&Panels"),
    Row("new_core_view", "&New Core View", "Ctrl+Shift+N", "table-plus"),
    Row("show_avatars", "A&vatars", "Ctrl+Shift+V", "robot-outline", "Watch the warriors as creatures"),
    Menu("pairings", "Good Pa&irings for Avatars"),
    Row("show_editor", "&Editor", "Ctrl+1", "pencil-outline", "Go to the editor"),
    Row("show_console", "&Console", "Ctrl+`", "console"),
    None,
    Row("go_to_address", "&Go to Address…", "Ctrl+G"),
    Row("show_live_copy", "Show Line's Live Copy in Core", "Ctrl+J"),
    Row("show_loaded_cell", "Show Line as Loaded in Core", "Ctrl+Shift+J"),
    Row(
        "cell_history",
        "Cell &History",
        "Ctrl+Shift+H",
        "history",
        "Show who changed the selected cell, and when",
    ),
    Row("go_to_a_target", "Go to &A-Target", "Ctrl+["),
    Row("go_to_b_target", "Go to &B-Target", "Ctrl+]"),
    None,
    Menu(
        "core_map",
        "Core &Map",
        (
            Row("zoom_in", "Zoom &In", Standard.ZoomIn, "magnify-plus-outline"),
            Row("zoom_out", "Zoom &Out", Standard.ZoomOut, "magnify-minus-outline"),
            Row("zoom_fit", "&Whole Core", "Ctrl+0", "fit-to-screen-outline"),
            Menu("map_colours", "&Colour By"),
            Row("map_fade", "Fa&de Old Events", checkable=True),
            Row("map_legend", "&Legend", checkable=True),
        ),
    ),
    Row("signed_numbers", "&Signed Numbers", checkable=True),
    Row("show_load_file", "Load File Beside Source", "Ctrl+Shift+L", "view-split-vertical", checkable=True),
    Row("show_run_counts", "Run Counts in Editor", "", "fire", "How often each line has run", True),
    Row("wrap_lines", "Wrap Long Lines in Editor", "Alt+Z", "wrap", checkable=True),
    None,
    Menu(
        "theme",
        "&Theme",
        (
            Row("theme_system", "As the &System", checkable=True),
            Row("theme_light", "&Light", checkable=True),
            Row("theme_dark", "&Dark", checkable=True),
        ),
    ),
    Row("next_dock", "Focus Next Panel", "F6"),
    Row("fill_window", "&Fill Window with Panel", MAXIMISE_KEY, "arrow-expand-all"),
    Row("reset_layout", "&Reset Layout"),
)

RUN = (
    Row("run", "&Run", "F5", "play", "Run or pause"),
    Row("step", "&Step Instruction", "F11", "step-forward", "Step one instruction"),
    Row("step_cycle", "Step &Cycle", "F10", "step-forward-2", "Step one cycle: a turn for every warrior"),
    Row("step_warrior", "Step My W&arrior", "Ctrl+F11", "debug-step-into", "Step to my warrior's next turn"),
    Row(
        "step_process",
        "Step My &Process",
        "F8",
        "debug-step-over",
        "Run until my warrior's next process is next again",
    ),
    Row("follow_next", "Fo&llow Next Warrior", "Ctrl+M", "eye-outline", "Make the next warrior my warrior"),
    Row("run_to_cursor", "Run to C&ursor", "F4", "ray-end-arrow"),
    None,
    Row("run_back", "Run &Backwards", "Shift+F5", "rewind", "Run backwards to the previous halt"),
    Row("back", "Back One &Instruction", "Shift+F11", "step-backward"),
    Row("back_cycle", "Back One C&ycle", "Shift+F10", "step-backward-2"),
    Row(
        "back_process", "Step My Process Bac&k", "Shift+F8", tip="Go back to the last turn of my next process"
    ),
    Row("go_to_cycle", "&Go to Cycle…", "Ctrl+Shift+G"),
    None,
    Row("restart", "Res&tart Round", "Ctrl+Shift+F5", "restart"),
    Row("next_round", "&Next Round", "Ctrl+PgDown", "skip-next"),
    Row("previous_round", "Pre&vious Round", "Ctrl+PgUp", "skip-previous"),
    Row("go_to_round", "Go to R&ound…"),
    Row("next_lost_round", "Next Lost Roun&d", "F7", "skull-outline", "Find my warrior's next loss"),
    Row("post_mortem", "&What Happened to My Warrior?", "Shift+F7", "magnify-scan", "Open the post-mortem"),
    Row("process_trail", "&How Did My Process Get Here?", "Ctrl+F8", "map-marker-path", "Show its trail"),
    None,
    Row(
        "reload", "R&eload Warriors", "Ctrl+R", "refresh", "Assemble the warriors again and restart the round"
    ),
    Row("reload_same_cycle", "Reload and Return to Sa&me Cycle", "Ctrl+Shift+R"),
    None,
    Row("faster", "&Faster", "Ctrl+Shift+.", "speedometer"),
    Row("slower", "Slower", "Ctrl+Shift+,", "speedometer-slow"),
)

BREAKPOINTS = (
    Row("toggle_breakpoint", "Toggle &Breakpoint", "F9", "record-circle-outline"),
    Row("toggle_movable", "Toggle &Movable Breakpoint", "Ctrl+F9"),
    Row("track", "&Track This Instruction", "Shift+F9", "radar", "Show every copy of this instruction"),
    None,
    Row("new_breakpoint", "&New Breakpoint…", "Ctrl+B"),
    Row("edit_breakpoint", "&Edit Breakpoint…", "Alt+F9"),
    Row("remove_all_breakpoints", "&Delete All Breakpoints", "Ctrl+Shift+F9"),
    None,
    Row("halt_process_death", "Halt When a &Process Dies", checkable=True),
    Row("halt_warrior_death", "Halt When a &Warrior Dies", checkable=True),
    Row("halt_enemy_write", "Halt on an Enemy's Wr&ite into a Warrior", checkable=True),
    Row("halt_pspace_store", "Halt on a &Store to P-space", checkable=True),
    Row("halt_wound", "Halt on a Wo&und", checkable=True),
    Row("halt_self_overwrite", "Halt When a Warrior &Overwrites Its Live Code", checkable=True),
    None,
    Row(
        "add_watch", "Add Wat&ch", "Ctrl+Shift+W", "eye-plus-outline", "Watch the selected cell, line or name"
    ),
    Row("show_watch", "Watch &List", "Ctrl+I", "eye-outline"),
    Row("show_breakpoints", "Breakpoint M&anager", "Ctrl+Shift+B", "format-list-bulleted"),
)

TOURNAMENT = (
    Row("new_tournament", "&New Tournament…", "Ctrl+T", "trophy-outline"),
    Row(
        "score_warrior", "&Score Against Opponents", "Ctrl+Shift+Return", tip="Score the warrior being tuned"
    ),
    Row("rank_warrior", "Where Would &It Rank?", tip="See where it would rank among its opponents"),
    Row("play_match", "Play This &Match", "Ctrl+Shift+T", tip="Play many rounds between these warriors"),
    Row("run_again", "Run &Again", "Ctrl+Return", "repeat", "Repeat the tournament with your edits"),
    None,
    Row("pause_tournament", "&Pause Tournament", icon="pause", checkable=True),
    Row("cancel_tournament", "&Cancel Tournament", icon="stop", tip="Stop, keeping the results so far"),
    None,
    Row("show_check", "Show Chec&k", "Ctrl+Shift+C", "stethoscope", "Show my warrior's parts and own bugs"),
    Row("show_results", "Show &Results", "Ctrl+E"),
    Row("show_losses", "S&how Losses", "Ctrl+Shift+Y", "target", "Show why the warrior being tuned loses"),
    Row("show_versions", "Show &Versions", "Ctrl+Shift+D", "history"),
    Row("swap_versions", "S&wap Versions", "Ctrl+D", tip="Show the other version's round at the same cycle"),
    Row("show_optimiser", "Show &Optimiser", "Ctrl+Shift+P", "auto-fix"),
    Row("show_steps", "Step Ca&lculators", "Ctrl+Shift+K", "calculator-variant-outline"),
    Row("export_results", "&Export Results…", "Ctrl+Shift+E", "export"),
)

HELP = (
    Row("help_redcode", "&Redcode Reference", "F1", "book-open-variant"),
    Row("help_keys", "&Keys", "Ctrl+F1", "keyboard-outline"),
    None,
    Row("about", "&About CoreWin-py"),
)

MENUS = (
    Menu("file", "&File", FILE),
    Menu("edit", "&Edit", EDIT),
    Menu("view", "&View", VIEW),
    Menu("run", "&Run", RUN),
    Menu("breakpoints", "&Breakpoints", BREAKPOINTS),
    Menu("tournament", "&Tournament", TOURNAMENT),
    Menu("help", "&Help", HELP),
)


def shortcut_text(name: str) -> str:
    """The shortcut of a command that is directly in a menu, as this platform has it."""
    row = next(item for menu in MENUS for item in menu.items if isinstance(item, Row) and item.name == name)
    return native_text(row.keys()[0])
