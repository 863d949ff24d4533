from PySide6.QtWidgets import QApplication


def test_a_narrow_window_gives_up_words_and_keeps_every_control(make_window):
    window = make_window("imp", "dwarf")
    toolbar = window.toolbar
    button = toolbar.button("reload")
    with_its_word = button.width()
    for width in (960, 1366):
        window.resize(width, 540)
        QApplication.processEvents()
        assert window.width() == width
        assert toolbar.preset.isVisible() and toolbar.button("layout_tune").isVisible()
        assert (button.width() == with_its_word) == (width == 1366)
